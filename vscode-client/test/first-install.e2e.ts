// A first start with no `virgola` on the PATH. It downloads every dependency, so CI leaves it out.
import { dirname, delimiter } from "node:path";
import { after, test } from "node:test";

import { findPrograms, searchFolders } from "../src/locate";
import { Editor } from "./editor";

const editor = new Editor();
after(() => editor.stop());

test("the extension installs the wheel that it carries, and then checks", async () => {
  const folders = searchFolders(process.env.PATH, []);
  const taken = findPrograms("virgola", folders).map((path) => dirname(path));
  editor.write("work/note.md", "She have two bicycles.\n");
  await editor.start({}, { PATH: folders.filter((f) => !taken.includes(f)).join(delimiter) });
  await editor.open("note.md");
  await editor.status("not installed");
  await editor.page.getByRole("button", { name: "Install", exact: true }).click();
  await editor.page.locator(".notification-toast", { hasText: "Installing Virgola: fetching" }).waitFor();
  await editor.page.locator(".squiggly-warning").waitFor({ timeout: 900_000 });
});
