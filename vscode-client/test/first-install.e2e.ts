// A first start with no `virgola` on the PATH. It downloads every dependency, so it is run by hand.
import { after, test } from "node:test";

import { Editor, pathWithoutServer } from "./editor";

const editor = new Editor();
after(() => editor.stop());

test("the extension installs the wheel that it carries, and then checks", async () => {
  editor.write("work/note.md", "We did not recieve it.\n");
  await editor.start({}, { PATH: pathWithoutServer() });
  await editor.open("note.md");
  await editor.status("not installed");
  await editor.page.getByRole("button", { name: "Install", exact: true }).click();
  await editor.messages("Installing Virgola: fetching").waitFor();
  await editor.page.locator(".squiggly-warning").waitFor({ timeout: 900_000 });
});
