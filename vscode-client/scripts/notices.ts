// Write dist/NOTICES.md: the project's notices, and the licence of each package in the bundle.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import lock from "../package-lock.json";

const bundled = Object.entries(lock.packages).filter(([path, entry]) => path && !("dev" in entry));
const sections = bundled.map(([path, { version }]) => {
  const licence = readdirSync(path).find((name) => /^licen[cs]e/i.test(name));
  if (!licence) {
    throw new Error(`${path} has no licence file`);
  }
  const text = readFileSync(join(path, licence), "utf8").trim();
  return `### ${path.split("node_modules/").pop()} ${version}\n\n\`\`\`\n${text}\n\`\`\`\n`;
});
const own = readFileSync("../NOTICES.md", "utf8");
const mit = `## Virgola's code\n\n${readFileSync("LICENSE", "utf8")}`;
const parts = [own, mit, "## Bundled in the extension's code\n", ...sections];
writeFileSync("dist/NOTICES.md", parts.join("\n"));
