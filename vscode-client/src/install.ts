// A private Python environment, into which the wheel that the extension carries is installed.
import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { EXE, isProgram, SetupError } from "./locate";
import { IDENTIFY, pipTrouble, pythonCommands, SUPPORTED, type Trouble } from "./pythons";

// Without a wheel, pip would start a long build that fails for some other reason.
const PIP = ["-m", "pip", "install", "--no-input", "--progress-bar=off", "--only-binary=:all:"];

export interface Watcher {
  log(text: string): void;
  step(message: string): void;
  signal?: AbortSignal;
}

interface Outcome {
  ok: boolean;
  output: string;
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
  private python([python = "", ...flags]: string[], args: string[], watcher: Watcher) {
    return new Promise<Outcome>((resolve) => {
      const options = { cwd: this.storage, signal: watcher.signal, windowsHide: true };
      const child = spawn(python, [...flags, "-I", ...args], options);
      let output = "";
      for (const stream of [child.stdout, child.stderr]) {
        stream.setEncoding("utf8").on("data", (text: string) => {
          output += text;
          watcher.log(text);
          const name = /^Collecting ([\w.-]+)/m.exec(text)?.[1];
          if (name || text.includes("Installing collected")) {
            watcher.step(name ? `fetching ${name}` : "unpacking");
          }
        });
      }
      child.on("error", () => resolve({ ok: false, output }));
      child.on("close", (code) => resolve({ ok: code === 0, output }));
    }).catch(() => ({ ok: false, output: "" })); // Windows refuses some programs at once.
  }

  private async attempt(command: string[], name: string, watcher: Watcher): Promise<Trouble | void> {
    rmSync(this.stamp, { force: true });
    watcher.step(`making an environment for ${name}`);
    const made = await this.python(command, ["-m", "venv", "--clear", this.folder], watcher);
    if (!made.ok) {
      const advice = made.output.includes("ensurepip")
        ? "on Debian and Ubuntu, install python3-venv"
        : "the log has its words";
      return { cause: `${name} cannot make an environment: ${advice}.`, general: false };
    }
    const pip = await this.python([this.program("python")], [...PIP, this.wheel()], watcher);
    return pip.ok ? writeFileSync(this.stamp, this.wheelHash()) : pipTrouble(name, pip.output);
  }

  /** Tries each Python in `folders` until one works. */
  async install(folders: string[], watcher: Watcher): Promise<void> {
    mkdirSync(this.storage, { recursive: true });
    const [tried, causes] = [new Set<string>(), new Set<string>()];
    for (const command of pythonCommands(folders)) {
      watcher.signal?.throwIfAborted();
      const { ok, output } = await this.python(command, ["-c", IDENTIFY], watcher);
      const name = /^Python .*/m.exec(output)?.[0];
      if (!ok || !name || tried.has(output)) {
        continue;
      }
      tried.add(output);
      const trouble = await this.attempt(command, name, watcher);
      if (!trouble) {
        return;
      }
      if (trouble.general) {
        throw new SetupError(`Virgola could not be installed. ${trouble.cause}`);
      }
      causes.add(trouble.cause);
    }
    throw new SetupError(
      causes.size
        ? `Virgola could not be installed. ${[...causes].join(" ")} ${SUPPORTED}`
        : "Virgola needs Python 3.11 or newer, and found none on the PATH. Install Python, then restart VS Code.",
    );
  }
}
