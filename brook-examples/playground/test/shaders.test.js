// The browser's compiler is stricter than naga, so it is given every shader of the conformance tests.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { built, visit } from "./browser.js";

async function faultsOf(shaders) {
  const device = await (await navigator.gpu.requestAdapter()).requestDevice();
  const faults = [];
  for (const [name, code] of shaders) {
    const { messages } = await device.createShaderModule({ code }).getCompilationInfo();
    const errors = messages.filter((message) => message.type === "error");
    faults.push(...errors.map((error) => `${name}:${error.lineNum}: ${error.message}`));
  }
  return faults;
}

test("the browser accepts every shader", async (t) => {
  const names = readdirSync(`${built}/shaders`);
  const shaders = names.map((name) => [name, readFileSync(`${built}/shaders/${name}`, "utf8")]);
  assert.ok(shaders.length > 300, `only ${shaders.length} shaders were collected`);
  const page = await visit(t, "/crate/");
  assert.equal((await page.evaluate(faultsOf, [["control", "fn f() { g(); }"]])).length, 1);
  assert.deepEqual(await page.evaluate(faultsOf, shaders), []);
  t.diagnostic(`${shaders.length} shaders`);
});
