// Starts Chromium, and a server for the folder that `.ci/web` has built.

import { context } from "esbuild";
import { after } from "node:test";
import { chromium } from "playwright-core";

export const built = process.env.BROOK_WEB ?? "../../target/web-tests";

const server = await context({});
const { port } = await server.serve({ servedir: built, host: "127.0.0.1", port: 0 });
export const address = `http://127.0.0.1:${port}`;

const SOFTWARE_GPU = `--enable-unsafe-webgpu --use-webgpu-adapter=swiftshader --enable-features=Vulkan
  --use-vulkan=swiftshader --use-angle=swiftshader --enable-unsafe-swiftshader`;
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
  args: SOFTWARE_GPU.split(/\s+/),
});
after(() => Promise.all([browser.close(), server.dispose()]));

/** A page with storage of its own. An uncaught exception in it fails the test. */
export async function visit(test, path, options = {}) {
  const page = await browser.newPage(options);
  const uncaught = [];
  page.on("pageerror", (error) => uncaught.push(error));
  test.after(async () => {
    await page.close();
    if (uncaught.length) throw uncaught[0];
  });
  await page.goto(address + path);
  return page;
}
