// The Pythons on this machine, and why pip fails in one.
import { findPrograms } from "./locate";

/** Those for which every dependency has a wheel, on some platform. */
const VERSIONS = ["3.14", "3.13", "3.12", "3.11"];

export const SUPPORTED =
  "Virgola runs on Python 3.11 to 3.14, on Linux with glibc, macOS and x64 Windows. On an Intel Mac it needs 3.11 to 3.13.";

/** Prints what a Python is and then where it really is. An old one fails. */
export const IDENTIFY = [
  "import os, platform, sys, sysconfig",
  "sys.version_info >= (3, 11) or sys.exit(1)",
  "libc = ' with musl' * ('musl' in (sysconfig.get_config_var('HOST_GNU_TYPE') or ''))",
  "print('Python', platform.python_version(), 'on', sysconfig.get_platform() + libc)",
  "print(ascii(os.path.realpath(sys.executable)))",
].join("; ");

/** Each command that may start a Python, the user's usual one first. `py` is Windows's launcher. */
export function pythonCommands(folders: string[]): string[][] {
  const names = ["python3", "python", ...VERSIONS.map((version) => `python${version}`)];
  return [
    ...names.flatMap((name) => findPrograms(name, folders)).map((path) => [path]),
    ...findPrograms("py", folders).flatMap((path) => VERSIONS.map((v) => [path, `-${v}`])),
  ];
}

export interface Trouble {
  cause: string;
  /** Whether any other Python would meet it too. */
  general: boolean;
}

const DISK_FULL = /No space left on device|not enough space on the disk|Errno 28|quota exceeded/i;
const NO_NETWORK =
  /Retry\(total=0|Could not fetch URL|Max retries exceeded|HTTP error \d{3}|ReadTimeoutError|ProtocolError|incomplete-download/;

/** With no network pip also says that it found no package, so that is looked for last. */
export function pipTrouble(python: string, output: string): Trouble {
  if (DISK_FULL.test(output)) {
    return { cause: "The disk is full. Make room, then try again.", general: true };
  }
  if (NO_NETWORK.test(output)) {
    const cause = "pip cannot reach its packages. Check the network and any proxy, then try again.";
    return { cause, general: true };
  }
  const missing = /No matching distribution found for ([\w.-]+)/.exec(output)?.[1];
  const cause =
    missing || output.includes("ResolutionImpossible")
      ? `There is no build of ${missing ?? "a package that it needs"} for ${python}.`
      : `pip fails in ${python}, and the log has its words.`;
  return { cause, general: false };
}
