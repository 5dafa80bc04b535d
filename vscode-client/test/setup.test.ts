import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, relative } from "node:path";
import { after, test } from "node:test";

import manifest from "../package.json";
import { PrivateEnvironment } from "../src/install";
import { findServer, searchFolders } from "../src/locate";

const root = mkdtempSync(join(tmpdir(), "virgola-"));
after(() => rmSync(root, { recursive: true }));
const quiet = { log: () => undefined, step: () => undefined };

function folderWith(folder: string, name: string, script = ""): string {
  mkdirSync(join(root, folder), { recursive: true });
  writeFileSync(join(root, folder, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return join(root, folder);
}

test("the setting wins over the PATH", () => {
  const [onPath, chosen] = [folderWith("bin", "virgola"), join(folderWith("own", "v"), "v")];
  assert.equal(findServer("", [onPath]), join(onPath, "virgola"));
  assert.equal(findServer(chosen, [onPath]), chosen);
  assert.equal(findServer("", []), undefined);
});

test("a wrong or relative setting is an error, not a reason to run something else", () => {
  const folder = folderWith("bin", "virgola");
  for (const setting of [join(root, "missing"), relative(".", join(folder, "virgola"))]) {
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

test("no Python, or an old one, gives the next step", async () => {
  const environment = new PrivateEnvironment(join(root, "storage"), root);
  for (const folders of [[], [folderWith("old", "python3", "exit 1")]]) {
    await assert.rejects(environment.install(folders, quiet), /needs Python 3\.11.*Install Python/);
  }
});

test("a failed install gives the next step, and does not count as installed", async () => {
  const environment = new PrivateEnvironment(
    join(root, "storage"),
    folderWith("wheels", "broken-1-py3-none-any.whl"),
  );
  await assert.rejects(
    environment.install(searchFolders(process.env.PATH, []), quiet),
    /could not be installed.*try again/,
  );
  assert.equal(environment.state(), "absent");
});
