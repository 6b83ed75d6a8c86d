// Opens a model's page in Chromium, and reads it as a user does.
import assert from "node:assert/strict";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { symshape, temporaryFile } from "./command.js";

const browser = await chromium.launch({
  executablePath: process.env.SYMSHAPE_CHROMIUM,
  args: ["--disable-gpu", "--disable-quic"],
});
after(() => browser.close());

/** Gives the page to `use`, and then checks that it had no error and asked for nothing but itself. */
export async function withPage(model, options, use) {
  const path = temporaryFile("report.html");
  assert.equal(symshape("report", model, ...options, "-o", path).error, null);
  const url = pathToFileURL(path).href;
  const page = await browser.newPage({ viewport: { width: 1300, height: 900 }, offline: true });
  const incidents = [];
  page.on("request", (request) => request.url() === url || incidents.push(request.url()));
  page.on("pageerror", (error) => incidents.push(error.message));
  page.on("console", (message) => incidents.push(message.text()));
  try {
    await page.goto(url);
    assert.deepEqual(incidents, []);
    await use(page);
    assert.deepEqual(incidents, []);
  } finally {
    await page.close();
  }
}

export const field = (page, name) => page.locator(`[type=number][aria-label="${name}"]`);
export const slider = (page, name) => page.locator(`[type=range][aria-label="${name}"]`);

export async function setSizes(page, sizes) {
  for (const [name, size] of Object.entries(sizes)) await field(page, name).fill(String(size));
}

/** The first integer in a text such as "≤ 1,024 bytes". */
export const integerIn = (text) => BigInt(text.match(/\d[\d,]*/)[0].replaceAll(",", ""));

/** Everything that a change of size changes. Of the tables, it has the rows that exist. */
export function readPage(page) {
  return page.evaluate(() => {
    const all = (selector, root = document) => [...root.querySelectorAll(selector)];
    const texts = (selector, root) => all(selector, root).map((element) => element.textContent);
    const rows = (id) => all(`#${id} [role=rowgroup] [role=row]`).map((row) => texts("[role=gridcell]", row));
    const figures = ["peak", "arena", "work", "weights"].map((id) => [id, texts(`#${id} > *`)]);
    return {
      sizes: Object.fromEntries(all("[type=number]").map((input) => [input.ariaLabel, input.value])),
      verdict: texts("#verdict strong")[0],
      broken: texts("#verdict code")[0],
      nearest: texts("#verdict button"),
      ...Object.fromEntries(figures.map(([id, [rounded, exact]]) => [id, { rounded, exact }])),
      liveStep: texts("#live-step code"),
      costs: rows("cost-table"),
      values: rows("value-table"),
    };
  });
}
