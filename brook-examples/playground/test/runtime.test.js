// A user's crate, on each of the three back ends.

import assert from "node:assert/strict";
import { test } from "node:test";
import { visit } from "./browser.js";

const BACK_ENDS = ["cpu", "compute", "fragment"];

async function withCrate(t, options) {
  const page = await visit(t, "/crate/", options);
  await page.evaluate(async () => {
    globalThis.crate = await import("/crate/brook_web_tests.js");
    await globalThis.crate.default();
  });
  return page;
}

test("every back end gives the same results", async (t) => {
  const runs = [];
  for (const backEnd of BACK_ENDS) {
    const page = await withCrate(t);
    const printed = page.waitForEvent("console", {
      predicate: (message) => message.text().includes("001 ffffffff 5.00e-01 A"),
      timeout: 0,
    });
    runs.push(await page.evaluate((name) => globalThis.crate.results(name), backEnd));
    await printed;
  }
  assert.equal(new Set(runs.map(([device]) => device)).size, 3);
  const [cpu, ...gpus] = runs.map((lines) => lines.slice(1));
  for (const gpu of gpus) assert.deepEqual(gpu, cpu);

  const inputs = Array.from({ length: 301 * 403 }, (_, index) => ((index + 1) % 1009) + 1);
  assert.equal(cpu[1].split(" ")[1], String(inputs.reduce((sum, value) => sum + value)));
  assert.equal(cpu[3].split(" ")[1], String(inputs.filter((value) => value % 2).length));
  assert.equal(cpu[6], "doubles 1.0");
  assert.match(cpu[7], /^asserted Err/);
});

for (const backEnd of BACK_ENDS) {
  test(`on ${backEnd}, a call that would block names its async form`, async (t) => {
    const page = await withCrate(t);
    const lines = await page.evaluate((name) => globalThis.crate.refusals(name), backEnd);
    const held = lines.pop();
    // The CPU has nothing to wait for, so only the start of a context on a GPU is refused.
    assert.equal(lines.length, backEnd === "cpu" ? 1 : 7);
    for (const line of lines) assert.match(line, /async|await/);
    assert.equal(held, backEnd === "cpu" ? "[1, 3]" : "[1, 2, 3]");
  });

  test(`on ${backEnd}, streams are drawn without a download`, async (t) => {
    const page = await withCrate(t);
    const drawn = await page.evaluate(async (name) => {
      const canvases = [document.createElement("canvas"), new OffscreenCanvas(1, 1)];
      const downloaded = await globalThis.crate.draw(name, ...canvases);
      const pixels = (it) => [...it.getContext("2d").getImageData(0, 0, it.width, it.height).data];
      return { downloaded, pixels: canvases.map(pixels) };
    }, backEnd);
    const greys = [0, 64, 128, 32, 96, 159].flatMap((grey) => [grey, grey, grey, 255]);
    const row = (green) => [0, 50, 100, 150, 200].flatMap((red) => [red, green, 7, 255]);
    assert.deepEqual(drawn.pixels, [greys, [0, 100, 200].flatMap(row)]);
    if (backEnd !== "cpu") assert.equal(drawn.downloaded, 0);
  });
}

test("the crate of the manual draws its picture", async (t) => {
  const page = await visit(t, "/example/");
  await page.getByText("drew it, with a red of up to 1.0").waitFor();
  const centre = await page.evaluate(() => [
    ...document.querySelector("canvas").getContext("2d").getImageData(128, 128, 1, 1).data,
  ]);
  assert.deepEqual(centre, [255, 255, 255, 255]);
});
