// A private Python environment, into which the wheel that the extension carries is installed.
import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { EXE, findPrograms, isProgram, SetupError } from "./locate";

const PYTHONS = ["python3", "python", "python3.13", "python3.12", "python3.11", "py"];
const NEW_ENOUGH = "import sys; sys.exit(sys.version_info < (3, 11))";

export interface Watcher {
  log(text: string): void;
  step(message: string): void;
  signal?: AbortSignal;
}

export class PrivateEnvironment {
  private readonly folder: string;
  private readonly stamp: string;
  readonly server: string;

  constructor(
    private readonly storage: string,
    private readonly wheelFolder: string,
  ) {
    this.folder = join(storage, "environment");
    this.stamp = join(this.folder, "wheel.sha256");
    this.server = this.program("virgola");
  }

  private program(name: string): string {
    return join(this.folder, process.platform === "win32" ? "Scripts" : "bin", name + EXE);
  }

  private wheel(): string {
    const name = readdirSync(this.wheelFolder).find((file) => file.endsWith(".whl"));
    if (!name) {
      throw new SetupError(
        "This copy of the extension carries no server. Install the extension again.",
      );
    }
    return join(this.wheelFolder, name);
  }

  private wheelHash(): string {
    return createHash("sha256").update(readFileSync(this.wheel())).digest("hex");
  }

  /** The stamp is written last, so an install that was cut short counts as none. */
  state(): "absent" | "outdated" | "current" {
    if (!existsSync(this.stamp)) {
      return "absent";
    }
    const same = readFileSync(this.stamp, "utf8") === this.wheelHash();
    return same && isProgram(this.server) ? "current" : "outdated";
  }

  /** Python runs isolated (-I) and in the extension's own folder, so it imports no workspace file. */
  private python(python: string, args: string[], watcher: Watcher): Promise<boolean> {
    return new Promise((resolve) => {
      const child = spawn(python, ["-I", ...args], { cwd: this.storage, signal: watcher.signal });
      for (const stream of [child.stdout, child.stderr]) {
        stream.setEncoding("utf8").on("data", (text: string) => {
          watcher.log(text);
          const name = /^Collecting ([\w.-]+)/m.exec(text)?.[1];
          if (name || text.includes("Installing collected")) {
            watcher.step(name ? `fetching ${name}` : "unpacking");
          }
        });
      }
      child.on("error", () => resolve(false)).on("close", (code) => resolve(code === 0));
    });
  }

  private async findPython(folders: string[], watcher: Watcher): Promise<string> {
    for (const python of PYTHONS.flatMap((name) => findPrograms(name, folders))) {
      if (await this.python(python, ["-c", NEW_ENOUGH], watcher)) {
        return python;
      }
    }
    throw new SetupError(
      "Virgola needs Python 3.11 or newer, and found none on the PATH. Install Python, then restart VS Code.",
    );
  }

  async install(folders: string[], watcher: Watcher): Promise<void> {
    mkdirSync(this.storage, { recursive: true });
    const python = await this.findPython(folders, watcher);
    rmSync(this.stamp, { force: true });
    watcher.step("making a Python environment");
    if (!(await this.python(python, ["-m", "venv", "--clear", this.folder], watcher))) {
      throw new SetupError(
        "Python could not make an environment for Virgola. On Debian and Ubuntu, install python3-venv, then try again.",
      );
    }
    const pip = ["-m", "pip", "install", "--no-input", "--progress-bar", "off", this.wheel()];
    if (!(await this.python(this.program("python"), pip, watcher))) {
      throw new SetupError(
        "Virgola could not be installed. Check the network and the free disk space, then try again. The log has pip's own words.",
      );
    }
    writeFileSync(this.stamp, this.wheelHash());
  }
}
