import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, test } from "node:test";

import { PrivateEnvironment } from "../src/install";
import { searchFolders } from "../src/locate";
import { pythonCommands } from "../src/pythons";

const root = mkdtempSync(join(tmpdir(), "virgola-"));
after(() => rmSync(root, { recursive: true }));
const quiet = { log: () => undefined, step: () => undefined };
const shell = { skip: process.platform === "win32" && "its Pythons are shell scripts" };

const NO_WHEEL = "echo 'ERROR: No matching distribution found for onnxruntime>=1.22'; exit 1";
const RETRYING = "echo 'WARNING: Retrying (Retry(total=0, connect=None)) after connection broken'";

function fresh(): PrivateEnvironment {
  const folder = mkdtempSync(join(root, "storage"));
  writeFileSync(join(folder, "virgola-1-py3-none-any.whl"), "");
  return new PrivateEnvironment(folder, folder);
}

/** A folder with a stand-in for Python, which runs `venv` and `pip` as given. */
function python(version: string, pip: string, venv = ":"): string {
  const folder = mkdtempSync(join(root, "bin"));
  const script = `#!/bin/sh
    case "$2 $3" in
      "-m venv") ${venv}; mkdir -p "$5/bin"; cp "$0" "$5/bin/python"; cp "$0" "$5/bin/virgola" ;;
      "-m pip") echo ${version} >> ${folder}/tried; ${pip} ;;
      *) echo "Python ${version} on some-system" ;;
    esac`;
  writeFileSync(join(folder, "python3"), script, { mode: 0o755 });
  writeFileSync(join(folder, "python"), script, { mode: 0o755 });
  return folder;
}

test("no Python, or an old one, gives the next step", async () => {
  const old = join(root, "old");
  mkdirSync(old);
  writeFileSync(join(old, "python3"), "#!/bin/sh\nexit 1\n", { mode: 0o755 });
  for (const folders of [[], [old]]) {
    await assert.rejects(fresh().install(folders, quiet), /needs Python 3\.11.*Install Python/);
  }
});

test("each Python is tried once, until one works", shell, async () => {
  const [environment, newest] = [fresh(), python("3.15", NO_WHEEL)];
  await environment.install([newest, python("3.14", ":", "exit 1"), python("3.13", ":")], quiet);
  assert.equal(environment.state(), "current");
  await assert.rejects(fresh().install([newest], quiet));
  assert.equal(readFileSync(join(newest, "tried"), "utf8"), "3.15\n3.15\n");
});

test("if none works, the cause is named for each, with the platforms", shell, async () => {
  const folders = [python("3.15", NO_WHEEL), python("3.12", ":", "echo no ensurepip; exit 1")];
  await assert.rejects(
    fresh().install(folders, quiet),
    /no build of onnxruntime for Python 3\.15 on some-system.*3\.12.*python3-venv.*3\.11 to 3\.14/,
  );
});

test("the network and the disk are blamed when they are at fault", shell, async () => {
  for (const [pip, cause] of [
    [`${RETRYING}; ${NO_WHEEL}`, /Check the network/],
    ["echo 'OSError: [Errno 28] No space left on device'; exit 1", /disk is full/],
  ] as const) {
    await assert.rejects(fresh().install([python("3.13", pip), python("3.12", ":")], quiet), cause);
  }
});

test("the real pip's words for a missing wheel are understood", async () => {
  const [[first = ""] = []] = pythonCommands(searchFolders(process.env.PATH, []));
  const make = `import sys, zipfile
with zipfile.ZipFile("virgola-1-py3-none-any.whl", "w") as wheel:
    wheel.writestr("virgola-1.dist-info/WHEEL", "Wheel-Version: 1.0")
    wheel.writestr("virgola-1.dist-info/METADATA", "Name: virgola\\nVersion: 1\\nRequires-Dist: opencc")
print(sys.executable)`;
  const real = execFileSync(first, ["-c", make], { cwd: root, encoding: "utf8" }).trim();
  Object.assign(process.env, { PIP_NO_INDEX: "1", PIP_FIND_LINKS: root });
  const environment = new PrivateEnvironment(join(root, "real"), root);
  await assert.rejects(
    environment.install([dirname(real)], quiet),
    /no build of opencc for Python 3\.\d+\.\d+ on \w+/,
  );
  assert.equal(environment.state(), "absent");
});
