import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { deflateRawSync, gzipSync } from "node:zlib";
import { built } from "./browser.js";
import { hasColour, hasResult, openPlayground, shows, source, write } from "./page.js";

const DEVICES = { compute: "WebGPU", fragment: "WebGL2", cpu: "the CPU" };
const halves = (right) =>
  `kernel void k(out float3 c<>) { c = 2 * instance().x < shapeof(c).x ? float3(1, 0, 0) : ${right}; }`;
const link = (text) => `#1:${deflateRawSync(text).toString("base64url")}`;

for (const [backEnd, device] of Object.entries(DEVICES)) {
  test(`on ${device}, an error is shown, mended and drawn`, async (t) => {
    const page = await openPlayground(t);
    await page.getByLabel("Runs on").selectOption(backEnd);
    await write(page, halves("blue"));
    await shows(page, "#problems", "blue");
    assert.equal(await page.locator(".cm-lintRange-error").textContent(), "blue");
    await write(page, halves("float3(0, 0.2, 1)"));
    await shows(page, "#summary", "No problems");
    await hasColour(page, 0.25, 0.5, [255, 0, 0]);
    await hasColour(page, 0.75, 0.5, [0, 51, 255]);
    await shows(page, "#picture-time", device);
  });

  test(`on ${device}, every example runs`, async (t) => {
    const page = await openPlayground(t);
    await page.getByLabel("Runs on").selectOption(backEnd);
    await page.getByLabel("Size").selectOption("128");
    const results = ["12 24 36 48", "36", "1 20 300 4000 5 60 700 8000", "0 4 8 4 0"];
    for (const [place, cells] of results.entries()) {
      await page.getByLabel("Example").selectOption({ index: place + 1 });
      await hasResult(page, cells);
      await shows(page, "#call-time", device);
    }
    for (let index = 5; index <= 8; index++) {
      await page.getByLabel("Example").selectOption({ index: 1 });
      await hasResult(page, results[0]);
      await page.evaluate(() => document.getElementById("picture-time").replaceChildren());
      await page.getByLabel("Example").selectOption({ index });
      await shows(page, "#picture-time", device);
      await shows(page, "#summary", "No problems");
    }
  });
}

test("a picture follows the pointer and its previous frame, and is paused and reset", async (t) => {
  const trail = `kernel void k(float3 pointer, float previous<>, out float c<>) {
    c = max(previous, pointer.z * (distance((float2)instance().xy / shapeof(c).x, pointer.xy) < 0.1f)); }`;
  const page = await openPlayground(t, link(trail));
  await hasColour(page, 0.25, 0.75, [0, 0, 0]);
  const { x, y, width } = await page.locator("#canvas").boundingBox();
  await page.mouse.move(x + 0.25 * width, y + 0.75 * width);
  await page.mouse.down();
  await hasColour(page, 0.25, 0.75, [255, 255, 255]);
  await page.mouse.move(x + 0.75 * width, y + 0.25 * width);
  await hasColour(page, 0.75, 0.25, [255, 255, 255]);
  await hasColour(page, 0.25, 0.75, [255, 255, 255]);
  await page.mouse.up();
  await page.getByRole("button", { name: "Pause" }).click();
  await page.getByRole("button", { name: "Reset" }).click();
  await hasColour(page, 0.25, 0.75, [0, 0, 0]);
  await page.waitForTimeout(300);
  assert.match(await page.locator("#picture-time").textContent(), /^Frame 0:/);
});

test("a reduction is called with the shapes and values that are typed", async (t) => {
  const page = await openPlayground(t);
  await page.getByLabel("Example").selectOption("Reductions");
  await page.getByLabel("shape of total").fill("2, 1");
  await hasResult(page, "10 26");
  await page.getByLabel("shape of total").fill("3");
  await shows(page, "#call-fault", "fewer axes");
  await page.locator("#kernel").selectOption("largest");
  await page.getByLabel("values of v").fill("3 -1 <b>9</b>");
  await shows(page, "#call-fault", "`<b>9</b>` is not a value");
  await page.getByLabel("values of v").fill("3 -1 9.5");
  await hasResult(page, "9.5");
});

test("the keyboard reaches the generated code", async (t) => {
  const page = await openPlayground(t);
  await page.getByLabel("Brook source").focus();
  await page.keyboard.press("Tab");
  await page.keyboard.press("ArrowRight");
  for (const text of ["struct Params", "#version", "brcc-rs"]) {
    await page.keyboard.press("ArrowRight");
    await shows(page, "#generated", text);
  }
  assert.equal(await page.getByRole("tab", { selected: true }).textContent(), "Rust");
});

test("a link carries the source, and a reload keeps a later edit", async (t) => {
  const text = `// <img src=x onerror="throw 1"> é 🌊\n${halves("0")}`;
  const first = await openPlayground(t);
  await write(first, text);
  await first.getByRole("button", { name: "Share" }).click();
  await shows(first, "#notice", "link");
  const page = await openPlayground(t, new URL(first.url()).hash);
  assert.equal(await source(page), text);
  await write(page, `${text} // more`);
  await page.reload();
  await shows(page, "#summary", "No problems");
  assert.equal(await source(page), `${text} // more`);
});

test("code that an example replaces comes back, even after a reload", async (t) => {
  const page = await openPlayground(t);
  await write(page, halves("0"));
  await page.getByLabel("Example").selectOption("Gathers");
  await page.reload();
  await page.getByLabel("Example").selectOption("Your earlier code");
  assert.equal(await source(page), halves("0"));
});

test("each overload can be called, and a kernel without a body is an error", async (t) => {
  const overloads = "kernel void k(out int r<>) { r = 1; } kernel void k(out uint r<>) { r = 2; }";
  const page = await openPlayground(t, link(overloads));
  await hasResult(page, "1 1 1 1");
  await page.locator("#kernel").selectOption({ index: 1 });
  await hasResult(page, "2 2 2 2");
  await write(page, "kernel float f(float x); kernel void k(out float r<>) { r = f(1); }");
  await shows(page, "#summary", "1 error");
});

test("a link of version 1 still opens", async (t) => {
  const page = await openPlayground(t, "#1:y04tykvNUSjLz0xRyNbILy1RyMwrUSiysdNUqFYoUrBVMLdWqAUA");
  assert.equal(await source(page), "kernel void k(out int r<>) { r = 7; }");
  await hasResult(page, "7 7 7 7");
});

test("a link that cannot be read gives a message, and loses nothing", async (t) => {
  const page = await openPlayground(t);
  await write(page, halves("0"));
  const huge = link(" ".repeat(1 << 22));
  const faults = {
    [link(halves("1")).slice(0, -9)]: "damaged",
    "#2:AAAA": "newer",
    "#?!": "damaged",
    [huge]: "damaged",
  };
  for (const [fragment, message] of Object.entries(faults)) {
    await page.evaluate((hash) => (location.hash = hash), fragment);
    await shows(page, "#notice", message);
    await page.getByRole("button", { name: "Dismiss" }).click();
    assert.equal(await source(page), halves("0"));
  }
});

test("after a faulty or endless kernel, the page goes on", async (t) => {
  const page = await openPlayground(t);
  const loop = "for (int i = 0; i < 60000; i++)";
  const bodies = {
    "assert(instance().x < 0); c = 0;": "assert",
    "c = 1; while (c > 0) c = 2 + sin(c);": "loop",
    [`c = 1; ${loop} ${loop} ${loop} c = sin(c);`]: "stopped after",
  };
  for (const [body, message] of Object.entries(bodies)) {
    await write(page, `kernel void k(out float c<>) { ${body} }`);
    await shows(page, "#picture-fault", message);
  }
  await write(page, `${halves("0")}\nint main() { return 0; }`);
  await shows(page, "#summary", "Host C does not run here");
  await hasColour(page, 0.25, 0.5, [255, 0, 0]);
  assert.equal(await page.locator("#picture-fault").textContent(), "");
});

test("after a lost device, the page goes on", async (t) => {
  const page = await openPlayground(t, link(halves("0")));
  await shows(page, "#picture-time", "WebGPU");
  const destroyOnNextUse = () => {
    GPUDevice.prototype.createCommandEncoder = new Proxy(GPUDevice.prototype.createCommandEncoder, {
      apply: (create, device, options) => (device.destroy(), create.apply(device, options)),
    });
  };
  await Promise.all(page.workers().map((worker) => worker.evaluate(destroyOnNextUse)));
  await shows(page, "#picture-fault", "lost");
  await write(page, halves("1"));
  await hasColour(page, 0.75, 0.5, [255, 255, 255]);
});

test("the page is under 4 MB compressed", (t) => {
  const folder = `${built}/playground`;
  const sizes = readdirSync(folder).map(
    (name) => gzipSync(readFileSync(`${folder}/${name}`)).length,
  );
  const total = sizes.reduce((sum, size) => sum + size);
  t.diagnostic(`${total} bytes`);
  assert.ok(total < 4e6);
});
