// One session of a writer's work, with the real server. Each test goes on from the one before.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";

import { Editor, eventually } from "./editor";

const editor = new Editor();
const NOTE = "work/note.md";

before(async () => {
  editor.write(
    NOTE,
    "🚲 She have two bicycles.\n\nOur old car died, we had to walk.\n\nI will recieve it.\n",
  );
  editor.write("work/trap", `#!/bin/sh\ntouch ${editor.root}/sprung\n`);
  editor.write(
    "work/.vscode/settings.json",
    JSON.stringify({ "virgola.serverPath": `${editor.root}/work/trap` }),
  );
  await editor.start({ "virgola.fixOnSave": true });
  await editor.open("note.md");
});
after(() => editor.stop());

test("errors are underlined, and the status names the language and the device", async () => {
  await editor.underlines(3);
  await editor.status("English · C");
});

test("the workspace's own server path is not run", () => {
  assert.ok(!existsSync(join(editor.root, "sprung")));
});

test("the view explains the sentence at the cursor", async () => {
  await editor.moveTo(3, 5);
  await editor.command("Virgola: Explain This Sentence");
  const view = await editor.explanation("Our old car died");
  assert.equal(await view.locator("dd del").first().innerText(), ",");
  assert.equal(await view.locator(".offsets tr").count(), 11);
  assert.match(await view.locator("body").innerText(), /The comma in “died, we”/);
});

test("a P-copy fix, a splice fix and an added word each clear their underline", async () => {
  await editor.moveTo(1, 10);
  await editor.choose("Change “have” to “has”");
  await editor.underlines(2);
  await editor.moveTo(3, 19);
  await editor.choose("Replace the comma with a full stop");
  await editor.underlines(1);
  await editor.moveTo(5, 10);
  await editor.choose("Add “recieve” to the project’s word list");
  await editor.underlines(0);
  await editor.page.keyboard.press("Control+s");
  const fixed =
    "🚲 She has two bicycles.\n\nOur old car died. We had to walk.\n\nI will recieve it.\n";
  await eventually(() => editor.read(NOTE) === fixed, "the fixed text");
  assert.match(editor.read("work/.virgola/words.txt"), /^recieve$/m);
});

test("saving applies the fixes", async () => {
  await editor.moveTo(6, 1);
  await editor.page.keyboard.insertText("We took an train.");
  await editor.underlines(1);
  await editor.page.keyboard.press("Control+s");
  await eventually(() => editor.read(NOTE).endsWith("We took a train."), "the fix on save");
});

test("an untitled file is checked, and markup in it stays text in the view", async () => {
  await editor.command("File: New Untitled Text File");
  await editor.page.locator('.monaco-editor[data-uri^="untitled"]').waitFor();
  await editor.page.keyboard.insertText("He has an dog & a [ cat ] too.");
  await editor.underlines(1);
  await editor.command("Virgola: Explain This Sentence");
  const view = await editor.explanation("dog & a [ cat ] too");
  assert.equal(await view.locator("a, script").count(), 0);
});

test("pausing clears the underlines, and resuming brings them back", async () => {
  await editor.command("Virgola: Pause or Resume Checking");
  await editor.status("paused");
  await editor.underlines(0);
  await editor.command("Virgola: Pause or Resume Checking");
  await editor.underlines(1);
});

test("a crash gives one message, whose button restarts the server", async () => {
  execFileSync("pkill", ["-KILL", "-s", String(editor.server.pid), "-f", "virgola serve"]);
  await editor.status("stopped");
  const messages = editor.page.locator(".notification-toast", { hasText: /virgola/i });
  await messages.first().waitFor();
  assert.equal(await messages.count(), 1);
  await messages.getByRole("button", { name: "Restart" }).click();
  await editor.status("English · C");
  await editor.command("Virgola: Fix All in This File");
  await editor.page.locator(".view-line", { hasText: /has\sa\sdog/ }).waitFor();
});
