// What a user does in the playground.

import { visit } from "./browser.js";

export async function openPlayground(test, fragment = "", options = {}) {
  const page = await visit(test, `/playground/${fragment}`, options);
  await shows(page, "#summary", "No problems");
  return page;
}

export function shows(page, selector, text) {
  return page.locator(selector).filter({ hasText: text, visible: true }).first().waitFor();
}

export async function write(page, source) {
  await page.getByLabel("Brook source").focus();
  await page.keyboard.press("Control+a");
  await page.keyboard.insertText(source);
}

export async function source(page) {
  return (await page.locator("#editor .cm-line").allTextContents()).join("\n");
}

/** Waits until a place in the picture, given as fractions of its side, has some colour. */
export function hasColour(page, x, y, colour) {
  const matches = ([x, y, colour]) => {
    const copy = new OffscreenCanvas(100, 100).getContext("2d");
    copy.drawImage(document.getElementById("canvas"), 0, 0, 100, 100);
    const { data } = copy.getImageData(100 * x, 100 * y, 1, 1);
    return data[3] === 255 && colour.every((value, lane) => value === data[lane]);
  };
  return page.waitForFunction(matches, [x, y, colour]);
}

/** Waits until the results hold these cells. */
export function hasResult(page, cells) {
  const matches = (expected) =>
    [...document.querySelectorAll(".result td")].map((it) => it.textContent).join(" ") === expected;
  return page.waitForFunction(matches, cells);
}
