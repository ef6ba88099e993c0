// A benchmark of the time from a keystroke to its diagnostics: `node test/latency.js`, after `.ci/web`.

import { test } from "node:test";
import { openPlayground } from "./page.js";

function timeNextDiagnostics() {
  globalThis.delay = new Promise((resolve) => {
    let pressed;
    addEventListener("keydown", (event) => (pressed = event.timeStamp), { once: true });
    new MutationObserver((_, observer) => {
      observer.disconnect();
      resolve(performance.now() - pressed);
    }).observe(document.getElementById("summary"), { childList: true });
  });
}

test("milliseconds from a keystroke to its diagnostics", async (t) => {
  // Paused, since a GPU in software would take every core.
  const page = await openPlayground(t, "", { reducedMotion: "reduce" });
  await page.getByLabel("Runs on").selectOption("cpu");
  for (const title of await page
    .locator("#example option:enabled:not([hidden])")
    .allTextContents()) {
    await page.getByLabel("Example").selectOption(title);
    await page.getByLabel("Brook source").press("Control+End");
    const delays = [];
    for (let turn = 0; turn < 11; turn++) {
      await page.waitForTimeout(300);
      await page.evaluate(timeNextDiagnostics);
      await page.keyboard.press(turn % 2 ? "Backspace" : "x");
      delays.push(Math.round(await page.evaluate(() => globalThis.delay)));
    }
    delays.sort((a, b) => a - b);
    t.diagnostic(`${title}: median ${delays[5]}, worst ${delays[10]}`);
  }
});
