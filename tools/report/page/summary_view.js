// The title, the inputs and outputs, and what the results rest on.
import { byId, make } from "./dom.js";
import { counted, grouped, labelOfNodes, shapeText } from "./wording.js";

const linesAtFirst = 6;

/** @param {string} heading @param {HTMLElement[]} lines */
function addFacts(heading, lines) {
  if (lines.length === 0) return;
  const isCut = lines.length > linesAtFirst + 1;
  const body = make("dd", {}, ...(isCut ? lines.slice(0, linesAtFirst) : lines));
  if (isCut) {
    const rest = make("details", {}, make("summary", {}, `${grouped(lines.length - linesAtFirst)} more`));
    for (const line of lines.slice(linesAtFirst)) rest.append(line);
    body.append(rest);
  }
  byId("facts").append(make("dt", {}, heading), body);
}

/** @param {PageData} data */
function showTitle(data) {
  document.title = `${data.title} \u00b7 symshape`;
  byId("title").textContent = data.title;
  const computed = data.values.filter((value) => value && value[1] !== "input" && value[1] !== "initializer");
  const exact = computed.filter((value) => value && data.types[value[2]].exact);
  const opsets = data.opsets.map(([domain, version]) => `${domain || "opset"} ${version}`);
  const counts = [
    counted(data.nodes.length, "node"),
    `${grouped(exact.length)} of ${counted(computed.length, "value")} exact`,
  ];
  byId("subtitle").textContent = [...counts, ...opsets].join(" \u00b7 ");
}

/** @param {PageData} data @returns {(numbers: Numbers | undefined) => void} */
export function summaryView(data) {
  /** @type {{ type: TypeData, cell: HTMLElement }[]} */
  const shapes = [];
  /** @param {number} index */
  const valueLine = (index) => {
    const value = data.values[index];
    if (!value) return [];
    const [type, cell] = [data.types[value[2]], make("code", { class: "now" })];
    shapes.push({ type, cell });
    return make("div", { class: "port" }, make("code", {}, value[0]), make("code", {}, type.text), cell);
  };
  /** @param {Node | string} text */
  const line = (text, remark = "") => make("div", {}, text, " ", make("small", {}, remark));
  /** @param {Condition} condition */
  const conditionLine = ({ text, nodes, conditional }) =>
    line(make("code", {}, text), labelOfNodes(data, nodes) + (conditional ? ", if it runs" : ""));

  showTitle(data);
  addFacts("Inputs", data.inputs.flatMap(valueLine));
  addFacts("Outputs", data.outputs.flatMap(valueLine));
  addFacts("Requires", data.requirements.length > 0 ? data.requirements.map(conditionLine) : [line("nothing")]);
  addFacts("Assumes", data.assumptions.map(conditionLine));
  const unknowns = data.unknowns.map(({ text, value, count }) =>
    line(text, value + (count > 1 ? ` and ${grouped(count - 1)} after it` : "")),
  );
  addFacts("Unknown", unknowns);
  const warnings = data.warnings.map((text) => line(text));
  addFacts("Warnings", warnings);
  return (numbers) => {
    for (const { type, cell } of shapes) cell.textContent = shapeText(type, numbers);
  };
}
