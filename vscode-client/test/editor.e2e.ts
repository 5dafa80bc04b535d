// One session of a writer's work, with the real server. Each test goes on from the one before.
// The errors are misspellings, so that no test rests on a model's judgement.
import assert from "node:assert/strict";
import { existsSync, rmSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, before, test } from "node:test";

import { Editor, eventually, pathWithoutServer, program } from "./editor";

const editor = new Editor();
const at = (name: string) => join(editor.root, name);
const NOTE = "work/note.md";
const SETTINGS = { "virgola.fixOnSave": true, "virgola.serverPath": at("server") };

/** Each server that has been started, oldest first. */
const servers = () => editor.read("servers").split("\n").filter(Boolean).map(Number);

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

before(async () => {
  editor.write(NOTE, "🚲 We did not recieve the bicycles.\n\nIt is definately late, but we wait.\n");
  editor.write("work/trap", `#!/bin/sh\ntouch ${at("sprung")}\n`);
  editor.write("work/.vscode/settings.json", JSON.stringify({ "virgola.serverPath": at("work/trap") }));
  editor.write(
    "work/two.md",
    "We did not recieve the letter that you sent us.\n\nDomani andiamo in bibliotecca a studiare con gli amici.\n",
  );
  editor.write("work/guide.adoc", "= Guide\n\nWe recieve it.\n\n----\nWe seperate it.\n----\n");
  editor.write("work/page.jsx", "const adress = <p>We did not recieve your letter.</p>;\n");
  const source = ["# We did not recieve the data.\n", "adress = 1"];
  const cell = { cell_type: "code", metadata: {}, outputs: [], execution_count: null, source };
  const metadata = { language_info: { name: "python" } };
  editor.write("work/data.ipynb", JSON.stringify({ cells: [cell], metadata, nbformat: 4, nbformat_minor: 4 }));
  const days = Array.from({ length: 5000 }, (_, day) => `On day ${day} we walk to the old harbour.`);
  editor.write("work/long.md", ["We did not recieve it.", ...days].join("\n\n"));
  editor.write("servers", "");
  editor.write(
    "server",
    `#!/bin/sh\necho $$ >> ${at("servers")}\nwhile [ -e ${at("hold")} ]; do sleep 0.1; done\n` +
      `exec ${program("virgola")} "$@" --no-cache\n`,
  );
  editor.write("bin/python3", '#!/bin/sh\n[ "$2" = -c ] && echo Python 3.13 || exec sleep 600\n');
  await editor.start({}, { PATH: `${at("bin")}${delimiter}${pathWithoutServer()}` });
  await editor.open("note.md");
});
after(() => editor.stop());

test("the workspace's own server path is not run, and an install is offered", async () => {
  await editor.status("not installed");
  assert.ok(!existsSync(at("sprung")));
});

test("Explain during the install says that it is under way", async () => {
  await editor.command("Virgola: Restart"); // The first offer may have faded by now.
  await editor.page.getByRole("button", { name: "Install", exact: true }).click();
  await editor.status("installing");
  await editor.command("Virgola: Explain This Sentence");
  await editor.messages("Virgola is being installed").waitFor();
});

test("a server that is named meanwhile does not wait for the install", async () => {
  editor.configure(SETTINGS);
  await editor.underlines(2);
  await editor.status("English · C");
  await editor.command("Notifications: Show Notifications");
  await editor.page.getByRole("button", { name: "Cancel", exact: true }).click();
  await editor.command("Notifications: Clear All Notifications");
});

test("a change of settings takes effect at once", async () => {
  editor.configure({ ...SETTINGS, "virgola.words": ["recieve"] });
  await editor.underlines(1);
  editor.configure(SETTINGS);
  await editor.underlines(2);
  assert.equal(servers().length, 1);
});

test("the view explains the sentence at the cursor, and what became of each proposal", async () => {
  await editor.moveTo(3, 5);
  await editor.command("Virgola: Explain This Sentence");
  const view = await editor.explanation("It is definately late");
  assert.match(await view.locator(".rulings").innerText(), /definitely.*spelling\s+sure/);
  assert.equal(await view.locator(".offsets tr").count(), 10);
  assert.match(await view.locator("body").innerText(), /The comma in “late, but”/);
});

test("restarts during a start leave one server, and no message", async () => {
  editor.write("hold", "");
  for (const count of [2, 3]) {
    await editor.command("Virgola: Restart");
    await eventually(() => servers().length === count, "the next server");
  }
  rmSync(at("hold"));
  await editor.status("English · C");
  await editor.underlines(2);
  await eventually(() => servers().filter(isAlive).length === 1, "the others to end");
  assert.equal(await editor.messages(/virgola/i).count(), 0);
});

test("a fix and an added word each clear their underline", async () => {
  await editor.moveTo(3, 10);
  await editor.choose("to “definitely”");
  await editor.underlines(1);
  await editor.moveTo(1, 18);
  await editor.choose("Add “recieve” to the project’s word list");
  await editor.underlines(0);
  await editor.save();
  const fixed = "🚲 We did not recieve the bicycles.\n\nIt is definitely late, but we wait.\n";
  assert.equal(editor.read(NOTE), fixed);
  assert.match(editor.read("work/.virgola/words.txt"), /^recieve$/m);
});

test("saving applies the fixes", async () => {
  await editor.moveTo(4, 1);
  await editor.page.keyboard.insertText("We do not beleive the news.");
  await editor.underlines(1);
  // On a busy machine, a save may go on without the fixes.
  await eventually(async () => {
    await editor.save();
    return editor.read(NOTE).endsWith("not believe the news.");
  }, "the fix on save");
  rmSync(at("work/.virgola/words.txt"));
});

test("a document in two languages is checked in both", async () => {
  await editor.only("two.md");
  await editor.underlines(2);
  await editor.command("Virgola: Fix All in This File");
  await editor.line(/not\sreceive\sthe/).waitFor();
  await editor.line(/in\sbiblioteca\sa/).waitFor();
  await editor.save();
});

test("AsciiDoc, JSX and a notebook's cell are checked, and their code is not", async () => {
  for (const name of ["guide.adoc", "page.jsx", "data.ipynb"]) {
    await editor.only(name);
    await editor.underlines(1);
  }
});

test("a server that dies mid-check gives one message, whose button restarts it", async () => {
  await editor.only("long.md");
  await editor.underlines(1);
  await editor.status(/Virgola: .*checking/);
  servers()
    .filter(isAlive)
    .forEach((pid) => process.kill(pid, "SIGKILL"));
  await editor.status("stopped");
  await editor.underlines(0);
  const messages = editor.messages(/virgola/i);
  await messages.first().waitFor();
  assert.equal(await messages.count(), 1);
  await messages.getByRole("button", { name: "Restart" }).click();
  await editor.underlines(1);
});

test("an untitled file is checked, and markup in it stays text in the view", async () => {
  await editor.closeAll();
  await editor.command("File: New Untitled Text File");
  await editor.page.locator('.monaco-editor[data-uri^="untitled"]').waitFor();
  await editor.page.keyboard.insertText("We did not recieve a dog & a [ cat ] from you.");
  await editor.underlines(1);
  await editor.command("Virgola: Explain This Sentence");
  const view = await editor.explanation("dog & a [ cat ] from");
  assert.equal(await view.locator("a, script").count(), 0);
});

test("pausing clears the underlines, and resuming brings them back", async () => {
  await editor.command("Virgola: Pause or Resume Checking");
  await editor.status("paused");
  await editor.underlines(0);
  await editor.command("Virgola: Pause or Resume Checking");
  await editor.underlines(1);
});
