// A real VS Code (code-server) with the packaged extension, in a browser that Playwright drives.
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { type Browser, chromium, type Frame, type Locator, type Page } from "playwright-core";

import { findPrograms, searchFolders } from "../src/locate";

const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 90_000);
const MENU_MS = 3000;
const SETTINGS = {
  "workbench.startupEditor": "none",
  "workbench.tips.enabled": false,
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "editor.quickSuggestions": { other: "off" },
  "files.autoSave": "off",
  "security.workspace.trust.startupPrompt": "never",
};

export function program(name: string): string {
  const [path] = findPrograms(name, searchFolders(process.env.PATH, []));
  if (!path) {
    throw new Error(`${name} is not on the PATH. \`CI=true scripts/setup\` installs it.`);
  }
  return path;
}

export function pathWithoutServer(): string {
  const folders = searchFolders(process.env.PATH, []);
  return folders.filter((folder) => !findPrograms("virgola", [folder]).length).join(delimiter);
}

export async function eventually<T>(
  probe: () => T | Promise<T>,
  what: string,
): Promise<NonNullable<T>> {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await delay(200)) {
    const value = await probe();
    if (value) {
      return value;
    }
  }
  throw new Error(`gave up waiting for ${what}`);
}

export class Editor {
  readonly root = mkdtempSync(join(tmpdir(), "virgola-"));
  page!: Page;
  server!: ChildProcess;
  private browser!: Browser;

  write(name: string, content: string): void {
    mkdirSync(dirname(join(this.root, name)), { recursive: true });
    writeFileSync(join(this.root, name), content, { mode: 0o755 });
  }

  read(name: string): string {
    return readFileSync(join(this.root, name), "utf8");
  }

  /** Replaces the remote machine's settings, whose file code-server watches, unlike the user's. */
  configure(settings: object): void {
    this.write("data/Machine/settings.json", JSON.stringify(settings));
  }

  /** Opens the folder `work`, which is not trusted. */
  async start(settings: object = {}, environment: NodeJS.ProcessEnv = {}): Promise<void> {
    this.write("data/User/settings.json", JSON.stringify({ ...SETTINGS, ...settings }));
    this.configure({});
    const env: NodeJS.ProcessEnv = {
      ...process.env,
      EXTENSIONS_GALLERY: "{}",
      VSCODE_CLI: "1", // Keeps this PATH, which the login shell's would otherwise replace.
      XDG_CONFIG_HOME: join(this.root, "config"),
      ...environment,
    };
    // code-server runs on the first Node.js on the PATH, and needs the one installed beside it.
    env.PATH = `${dirname(program("code-server"))}${delimiter}${env.PATH}`;
    const folders = [
      "--user-data-dir",
      join(this.root, "data"),
      "--extensions-dir",
      join(this.root, "extensions"),
    ];
    execFileSync(
      program("code-server"),
      [...folders, "--install-extension", resolve("../virgola.vsix")],
      { env },
    );
    const flags = [
      "--bind-addr",
      "127.0.0.1:0",
      "--auth",
      "none",
      "--disable-telemetry",
      "--disable-update-check",
    ];
    this.server = spawn(program("code-server"), [...folders, ...flags], { env, detached: true });
    let said = "";
    this.server.stdout?.on("data", (text) => (said += String(text)));
    this.server.stderr?.resume();
    const [address] = await eventually(() => /http:\/\/127\.0\.0\.1:\d+/.exec(said), "code-server");
    const args = [
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-quic",
    ];
    this.browser = await chromium.launch({ executablePath: program("chromium"), args });
    this.page = await this.browser.newPage({ viewport: { width: 1200, height: 800 } });
    this.page.setDefaultTimeout(PATIENCE_MS);
    await this.page.goto(`${address}/?folder=${join(this.root, "work")}`);
  }

  async stop(): Promise<void> {
    await this.browser?.close();
    if (this.server?.pid) {
      process.kill(-this.server.pid, "SIGKILL");
    }
    rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
  }

  async open(name: string): Promise<void> {
    await this.page.getByRole("treeitem", { name }).dblclick();
    await this.page.locator(`.monaco-editor[data-uri*="${name}"] .view-line`).first().waitFor();
  }

  async save(): Promise<void> {
    await this.page.keyboard.press("Control+s");
    await this.page.locator(".tab.dirty").waitFor({ state: "detached" });
  }

  async closeAll(): Promise<void> {
    await this.command("View: Close All Editors");
    await this.page.locator(".tab").first().waitFor({ state: "detached" });
  }

  async only(name: string): Promise<void> {
    await this.closeAll();
    await this.open(name);
  }

  line(text: RegExp): Locator {
    return this.page.locator(".view-line", { hasText: text });
  }

  messages(text: string | RegExp): Locator {
    return this.page.locator(".notification-toast", { hasText: text });
  }

  async command(title: string): Promise<void> {
    await this.page.keyboard.press("F1");
    await this.page.locator(".quick-input-box input").fill(`>${title}`);
    await this.page
      .locator(".quick-input-list .monaco-list-row", { hasText: title })
      .first()
      .click();
  }

  async moveTo(line: number, column: number): Promise<void> {
    await this.page.keyboard.press("Control+g");
    await this.page.locator(".quick-input-box input").fill(`:${line}:${column}`);
    await this.page.keyboard.press("Enter");
  }

  /** Opens the quick-fix menu at the cursor, and returns the entry with this title. */
  async quickFix(title: string): Promise<Locator> {
    const entry = this.page.locator(".action-widget .monaco-list-row", { hasText: title });
    // Just after an edit, VS Code may cancel the menu's request in favour of the light bulb's.
    await eventually(async () => {
      await this.page.keyboard.press("Escape");
      await this.page.keyboard.press("Control+.");
      return entry.waitFor({ timeout: MENU_MS }).then(
        () => true,
        () => false,
      );
    }, `the quick fix ${title}`);
    return entry;
  }

  async choose(title: string): Promise<void> {
    const entry = await this.quickFix(title);
    while (!(await entry.getAttribute("class"))?.includes("focused")) {
      await this.page.keyboard.press("ArrowDown");
    }
    await this.page.keyboard.press("Enter");
  }

  async underlines(count: number): Promise<void> {
    const squiggles = this.page.locator(".squiggly-warning");
    await eventually(async () => (await squiggles.count()) === count, `${count} underlines`);
  }

  async status(text: string | RegExp): Promise<void> {
    const hasText = typeof text === "string" ? `Virgola: ${text}` : text;
    await this.page.locator(".statusbar-item", { hasText }).waitFor();
  }

  async explanation(text: string): Promise<Frame> {
    return eventually(async () => {
      for (const frame of this.page.frames()) {
        if (
          await frame
            .locator("dd", { hasText: text })
            .count()
            .catch(() => 0)
        ) {
          return frame;
        }
      }
    }, "the explanation");
  }
}
