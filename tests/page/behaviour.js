// What the page does beside computing: names, controls, the keyboard, the dark scheme and large models.
import assert from "node:assert/strict";
import { test } from "node:test";
import { field, integerIn, readPage, setSizes, slider, withPage } from "./browser.js";
import { settings, symshape, writeGraph } from "./command.js";

const unet = "examples/unet.onnxtxt";

test("names stay text", () => {
  const [name, node, symbol] = ["</script><img src=x onerror=console.log(1)>", "<!--<script>", "<b>n</b>"];
  const graph = `(float["${symbol}", 2] x, float[2, 2] w) => ("${name}") { ["${node}"] "${name}" = MatMul(x, w) }`;
  return withPage(writeGraph(graph, "<img>\u202e.onnxtxt"), [], async (page) => {
    await page.fill("#search", "onerror");
    await page.click("#value-table [role=gridcell]");
    const shown = await readPage(page);
    assert.deepEqual([shown.values.length, shown.values[0][0], shown.costs[0][0]], [1, name, node]);
    assert.deepEqual(Object.keys(shown.sizes), [symbol]);
    assert.match(await page.textContent("h1"), /<img>\\u202e\.onnxtxt$/);
    assert.deepEqual([await page.locator("img").count(), await page.locator("script").count()], [0, 2]);
  });
});

test("the page's policy forbids markup from text", () =>
  withPage(unet, [], async (page) => {
    assert.match(await page.getAttribute("[http-equiv=Content-Security-Policy]", "content"), /^default-src 'none';/);
    page.removeAllListeners("console");
    await assert.rejects(page.evaluate("document.body.innerHTML = '<p>'"), /TrustedHTML/);
  }));

test("--set and --range place the sliders", () =>
  withPage(unet, ["--set", "batch=3", "--range", "height=16:40:64", "--range", "width=16:96"], async (page) => {
    assert.deepEqual((await readPage(page)).sizes, { batch: "3", height: "40", width: "96" });
    assert.deepEqual(await slider(page, "height").evaluate(({ min, max }) => [min, max]), ["16", "64"]);
  }));

test("sizes outside the assumptions get no verdict, and what is no size changes nothing", () =>
  withPage(unet, [], async (page) => {
    const before = await readPage(page);
    await setSizes(page, { height: "-8" });
    assert.equal(await field(page, "height").getAttribute("aria-invalid"), "true");
    await field(page, "height").blur();
    assert.deepEqual(await readPage(page), before);
    for (const height of [0n, 2n ** 23n, 10n ** 30n]) {
      await setSizes(page, { height });
      const { verdict, broken } = await readPage(page);
      assert.deepEqual([verdict, broken.includes("height")], ["Not covered", true]);
    }
  }));

test("a symbol that follows from others has no slider, and shows its size", () =>
  withPage("examples/decoder.onnxtxt", ["--assume", "total == past + seq"], async (page) => {
    await setSizes(page, { past: 30, seq: 12 });
    assert.equal(await slider(page, "total").count(), 0);
    assert.equal(await page.textContent("output[aria-label=total]"), "42");
    assert.equal((await readPage(page)).verdict, "Accepted");
  }));

test("the keyboard reaches everything", () =>
  withPage(unet, ["--set", "width=64"], async (page) => {
    const press = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
    };
    await press("Tab", "Tab", "Tab", "Tab", "Tab", "Tab", "ArrowRight");
    assert.deepEqual((await readPage(page)).nearest, ["width=64", "width=72"]);
    await press("Tab", "Tab", "Enter");
    const { sizes, verdict } = await readPage(page);
    assert.deepEqual([sizes.width, verdict, await slider(page, "width").inputValue()], ["72", "Accepted", "72"]);

    await press("Tab", "Home", "ArrowRight");
    assert.match(await page.getAttribute("#live-chart", "aria-valuetext"), /^down1: /);
    await press("Tab", "End");
    assert.match(await page.getAttribute("#arena-chart", "aria-valuetext"), /^mix0: /);
    await press("Tab", "ArrowDown");
    assert.equal(await page.textContent("#cost-table dd"), "conv0");
    await press("Tab");
    await page.keyboard.type("maxpool // 4");
    await press("Tab", "ArrowDown");
    assert.equal(await page.textContent("#found"), "1 of 17 values");
    const cells = ["level2", "MaxPool", "float[batch, 1, height // 4, width // 4]", "[1, 1, 32, 18]", "2,304"];
    assert.deepEqual(await page.locator("#value-table dd").allTextContents(), cells);
  }));

test("the dark scheme reaches the charts", () =>
  withPage(unet, [], async (page) => {
    const background = () => page.evaluate("getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0] > 127");
    const chart = "document.querySelector('#arena-chart').toDataURL()";
    assert.equal(await background(), true);
    await page.evaluate(`window.inLight = ${chart}`);
    await page.emulateMedia({ colorScheme: "dark" });
    assert.equal(await background(), false);
    await page.waitForFunction(() => document.querySelector("#arena-chart").toDataURL() !== window.inLight);
  }));

test("20,000 nodes make few elements, and the last is in reach", () => {
  const nodes = Array.from({ length: 20000 }, (_, at) => `v${at + 1} = MatMul(v${at}, w)`);
  const model = writeGraph(`(float[n, 4] v0, float[4, 4] w) => (v20000) { ${nodes.join("\n")} }`);
  return withPage(model, [], async (page) => {
    await setSizes(page, { n: 77 });
    await page.press("#value-table [role=grid]", "End");
    const shown = await readPage(page);
    assert.deepEqual(shown.values.at(-1), ["v20000", "MatMul", "float[n, 4]", "[77, 4]", "1,232"]);
    assert.equal(integerIn(shown.work.exact), BigInt(symshape("cost", model, ...settings({ n: 77 })).multiply_adds));
    assert.ok((await page.locator("*").count()) < 1000);
  });
});
