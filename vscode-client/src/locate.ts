// Find programs without ever taking one from a place that a workspace controls.
import { accessSync, constants, lstatSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join, relative } from "node:path";

/** A failure whose message tells the user what to do next. */
export class SetupError extends Error {}

export const EXE = process.platform === "win32" ? ".exe" : "";

/** The Microsoft Store's aliases can be run, but `statSync` cannot follow them. */
export function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return !lstatSync(path).isDirectory();
  } catch {
    return false;
  }
}

function isInside(path: string, folder: string): boolean {
  const way = relative(folder, path);
  return !way.startsWith("..") && !isAbsolute(way);
}

/** The folders of `path`, less the relative ones and those inside an untrusted folder. */
export function searchFolders(path: string | undefined, untrusted: string[]): string[] {
  return (path ?? "")
    .split(delimiter)
    .filter((folder) => isAbsolute(folder) && !untrusted.some((root) => isInside(folder, root)));
}

export function findPrograms(name: string, folders: string[]): string[] {
  return folders.map((folder) => join(folder, name + EXE)).filter(isProgram);
}

/** The server that the setting names or, if that is empty, the one on the PATH. */
export function findServer(setting: string, folders: string[]): string | undefined {
  if (!setting) {
    return findPrograms("virgola", folders)[0];
  }
  const path = setting.replace(/^~(?=[\\/])/, homedir());
  const found = /[\\/]/.test(path) ? [path].filter(isAbsolute) : findPrograms(path, folders);
  if (!found[0] || !isProgram(found[0])) {
    throw new SetupError(
      "The setting virgola.serverPath does not name a program. Give it a full path, or clear it.",
    );
  }
  return found[0];
}
