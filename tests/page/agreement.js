// The page's verdicts and numbers are the command's.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { basename } from "node:path";
import { test } from "node:test";
import { integerIn, readPage, setSizes, withPage } from "./browser.js";
import { evaluate, settings, symshape, writeGraph } from "./command.js";

const textOf = (sizes) =>
  Object.entries(sizes)
    .map(([name, size]) => `${name}=${size}`)
    .join(", ");

function compareMemory(shown, ask) {
  const { peak, values } = ask("memory");
  assert.equal(integerIn(shown.peak.exact), BigInt(peak.bytes));
  assert.equal(shown.peak.rounded.startsWith("≤"), peak.is_bound);
  assert.ok(shown.liveStep[0].startsWith(peak.node.name || peak.node.op));
  assert.equal(shown.liveStep[1], peak.largest[0].name);
  for (const [name, , , , bytes] of shown.values) {
    const expected = values.find((value) => value.name === name)?.bytes ?? null;
    if (expected !== null) assert.equal(integerIn(bytes), BigInt(expected), name);
  }
}

function compareCost(shown, ask) {
  const cost = ask("cost");
  assert.equal(integerIn(shown.work.exact), BigInt(cost.multiply_adds));
  assert.equal(integerIn(shown.weights.exact), BigInt(cost.parameters));
  const counts = shown.costs.map(([, , , count]) => integerIn(count));
  assert.deepEqual(
    counts,
    cost.nodes.slice(0, counts.length).map((node) => BigInt(node.multiply_adds)),
  );
  assert.equal(counts.length > 0, cost.nodes.length > 0);
}

function compareShapes(shown, ask) {
  const exact = new Map(ask("show", "-v").values.flatMap((value) => (value.exact ? [[value.name, value.shape]] : [])));
  const rows = shown.values.filter(([name]) => exact.has(name));
  assert.ok(rows.length > 0);
  for (const [name, , , shape] of rows) assert.equal(shape, `[${exact.get(name).join(", ")}]`, name);
}

/** Each request is `[verdict, sizes]`, and changes the sizes of the one before. */
function agrees(title, model, requests, { options = [], planning = [] } = {}) {
  test(`the page agrees with the command on ${title}`, { skip: !existsSync(model) }, () =>
    withPage(model, [...options, ...planning], async (page) => {
      const plan = symshape("plan", model, ...options, ...planning);
      for (const [verdict, changes] of requests) {
        await setSizes(page, changes);
        const shown = await readPage(page);
        let { sizes } = shown;
        const ask = (subcommand, ...more) => symshape(subcommand, model, ...options, ...settings(sizes), ...more);
        const check = ask("check");
        assert.deepEqual([shown.verdict, check.accepted], [verdict, verdict === "Accepted"], textOf(sizes));
        assert.equal(shown.broken, check.broken?.text);
        assert.deepEqual(shown.nearest, check.nearest.map(textOf));

        sizes = { ...sizes, ...check.nearest[0] };
        compareMemory(shown, ask);
        compareCost(shown, ask);
        compareShapes(shown, ask);
        const [arena, planned] = [integerIn(shown.arena.exact), evaluate(plan.arena_formula, sizes)];
        assert.ok(plan.is_bound ? arena <= planned : arena === planned, `the arena is ${arena}, not ${planned}`);
      }
    }),
  );
}

const accepted = (sizes) => ["Accepted", sizes];
const refused = (sizes) => ["Refused", sizes];

agrees("a U-Net", "examples/unet.onnxtxt", [
  accepted({}),
  refused({ height: 100 }),
  refused({ batch: 3, width: 3 }),
  accepted({ height: 512, width: 40 }),
  // The bytes are past 53 bits.
  accepted({ batch: 1001, height: 4000008, width: 4000024 }),
]);
agrees(
  "a decoder",
  "examples/decoder.onnxtxt",
  [accepted({}), refused({ seq: 7 }), accepted({ past: 0, total: 7 }), refused({ batch: 5, past: 900, total: 20 })],
  { planning: ["--share", "in-place", "--align", "64"] },
);
agrees("sizes that contents decide", "examples/detector.onnxtxt", [accepted({ n: 33 })], {
  options: ["--rules", "examples/vendor.rules"],
});
agrees("fixed sizes", writeGraph("(float[3, 5] x, float[5, 7] w) => (y) { y = MatMul(x, w) }"), [accepted({})]);
agrees(
  "a table of positions",
  writeGraph(`(float[batch, seq] x, float[512] table) => (y) <int64[1] zero = {0}> {
    end = Shape<start = 1>(x)  cut = Slice(table, zero, end)  y = Add(x, cut) }`),
  [accepted({ seq: 512 }), refused({ seq: 513 }), refused({ seq: 2000000 })],
);
agrees(
  "a fixed product",
  writeGraph("(float[n, h, w] x, float[784, 10] k) => (y) { flat = Flatten(x)  y = MatMul(flat, k) }"),
  [accepted({ h: 28, w: 28 }), refused({ h: 30 }), refused({ w: 31 })],
);
agrees(
  "a function",
  writeGraph(`(float[n, 4] x, float[4, 4] w) => (z) { y = local.Layer(x, w)  z = local.Layer(y, w) }
    <domain: "local", opset_import: ["" : 17]> Layer (a, b) => (c) { c = MatMul(a, b) }`),
  [accepted({ n: 9 })],
);

for (const [name, requests] of Object.entries({
  "models/llama_kv.ts14.onnx": [accepted({}), refused({ seq: 300 })],
  "models/yolo.ts12.onnx": [accepted({}), refused({ height: 200, width: 333 })],
  "models/bert.ts14.onnx": [refused({ batch: 4, seq: 100000 })],
})) {
  agrees(basename(name), `../shared/corpus/${name}`, requests);
}
