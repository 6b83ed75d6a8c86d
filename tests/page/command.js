// Runs the built command, whose answers the page must give.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const folder = mkdtempSync(join(tmpdir(), "symshape-page-"));
process.on("exit", () => rmSync(folder, { recursive: true }));
let fileCount = 0;

export const temporaryFile = (name) => join(folder, `${fileCount++}-${name}`);

function run(program, args) {
  const { error, stdout } = spawnSync(program, args, { encoding: "utf8", maxBuffer: 2 ** 28 });
  if (error) throw error;
  return stdout;
}

/** Its JSON. Integers that may be past 53 bits become strings. */
export function symshape(...args) {
  const text = run(process.env.SYMSHAPE_COMMAND, [...args, "--json"]);
  return JSON.parse(text.replace(/"(?:[^"\\]|\\.)*"|(\d{16,})/g, (all, digits) => (digits ? `"${digits}"` : all)));
}

export const settings = (sizes) => Object.entries(sizes).flatMap(([name, size]) => ["--set", `${name}=${size}`]);

/** Formulas are Python's. */
export function evaluate(formula, sizes) {
  const names = Object.entries(sizes).map(([name, size]) => `${name} = ${size}\n`);
  return BigInt(run("python3", ["-c", `${names.join("")}print(${formula})`]));
}

/** A text model at opset 17, from its inputs on. */
export function writeGraph(graph, name = "model.onnxtxt") {
  const path = temporaryFile(name);
  writeFileSync(path, `<ir_version: 8, opset_import: ["" : 17, "local" : 1]> graph ${graph}`);
  return path;
}
