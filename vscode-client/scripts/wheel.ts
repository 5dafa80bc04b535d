// Build the server's wheel into dist/, where the extension looks for it.
import { execFileSync } from "node:child_process";
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";

for (const name of readdirSync("dist").filter((file) => file.endsWith(".whl"))) {
  rmSync(join("dist", name));
}
const python = process.platform === "win32" ? "python" : "python3";
execFileSync(python, ["-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", "dist", ".."], {
  stdio: "inherit",
});
