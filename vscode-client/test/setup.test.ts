import assert from "node:assert/strict";
import fs, { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after, test } from "node:test";

import manifest from "../package.json";
import { EXE, findServer, searchFolders } from "../src/locate";
import { pythonCommands } from "../src/pythons";

const root = mkdtempSync(join(tmpdir(), "virgola-"));
after(() => rmSync(root, { recursive: true }));

function folderWith(folder: string, name: string): string {
  mkdirSync(join(root, folder), { recursive: true });
  writeFileSync(join(root, folder, name), "", { mode: 0o755 });
  return join(root, folder);
}

test("the setting wins over the PATH", () => {
  const [onPath, chosen] = [folderWith("bin", `virgola${EXE}`), join(folderWith("own", "v"), "v")];
  assert.equal(findServer("", [onPath]), join(onPath, `virgola${EXE}`));
  assert.equal(findServer(chosen, [onPath]), chosen);
  assert.equal(findServer("", []), undefined);
});

test("a wrong or relative setting is an error, not a reason to run something else", (t) => {
  const folder = folderWith("bin", "virgola");
  t.after(process.chdir.bind(process, process.cwd()));
  process.chdir(root);
  for (const setting of [join(root, "missing"), join("bin", "virgola")]) {
    assert.throws(() => findServer(setting, [folder]), /virgola\.serverPath/);
  }
});

test("an untrusted workspace cannot supply a program", () => {
  const path = [
    ".",
    "",
    "node_modules/.bin",
    join(root, "work", ".venv", "bin"),
    join(root, "workshop"),
  ];
  assert.deepEqual(searchFolders(path.join(delimiter), [join(root, "work")]), [
    join(root, "workshop"),
  ]);
  assert.equal(
    manifest.contributes.configuration[1]?.properties["virgola.serverPath"]?.scope,
    "machine",
  );
});

test("a program that statSync cannot follow, as a Microsoft Store alias, is found", (t) => {
  const folder = folderWith("store", `python3${EXE}`);
  t.mock.method(fs, "statSync", () => assert.fail("EACCES"));
  mkdirSync(join(folder, `python${EXE}`));
  assert.deepEqual(pythonCommands([folder]), [[join(folder, `python3${EXE}`)]]);
});

test("the lock file names no registry", () => {
  assert.doesNotMatch(fs.readFileSync("package-lock.json", "utf8"), /"resolved"/);
});
