// Take the README's screenshots in a real editor. scripts/screenshots runs this.
import { readFileSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";

import { Editor } from "../test/editor";

/** What the menu has to offer at the comma splice in the example. */
const FIX = "full stop";

async function capture(name: string, theme: string): Promise<void> {
  const editor = new Editor();
  editor.write("work/letter.md", readFileSync("../examples/letter.md", "utf8"));
  try {
    await editor.start({
      "workbench.colorTheme": theme,
      "workbench.activityBar.location": "hidden",
      "security.workspace.trust.enabled": false,
      "editor.wordWrap": "on",
      "editor.occurrencesHighlight": "off",
      "breadcrumbs.enabled": false,
    });
    const { page } = editor;
    await editor.open("letter.md");
    await page.keyboard.press("Control+b");
    await page.locator(".squiggly-warning").first().waitFor();
    // No device is named if the disk cache has every result.
    await editor.status(/Virgola: English( · \w+)?\s*$/);
    await page.setViewportSize({ width: 960, height: 540 });
    await editor.moveTo(7, 22);
    await editor.quickFix(FIX);
    await page.screenshot({ path: `../docs/images/quick-fix-${name}.png` });
    await page.keyboard.press("Escape");
    await page.setViewportSize({ width: 1280, height: 1000 });
    await editor.command("Virgola: Explain This Sentence");
    await editor.explanation("nobody");
    await page.mouse.move(300, 800);
    await delay(1000);
    await page.screenshot({ path: `../docs/images/explain-${name}.png` });
  } finally {
    await editor.stop();
  }
}

void capture("light", "Default Light Modern").then(() => capture("dark", "Default Dark Modern"));
