// The multiply-adds in total, by operator and by node, and the weights.
import { byId, make, showFigure } from "./dom.js";
import { descending } from "./formulas.js";
import { WindowedTable } from "./table.js";
import { atMost, counted, grouped, percentOf, roundBytes, roundCount } from "./wording.js";

/** @typedef {PageData["cost"]["nodes"][number]} NodeCost */

/** @param {NodeCost[]} nodes @param {(node: NodeCost) => bigint} workOf @param {bigint} total */
function showOperators(nodes, workOf, total) {
  /** @type {Map<string, bigint>} */
  const sums = new Map();
  for (const node of nodes) sums.set(node.operator, (sums.get(node.operator) ?? 0n) + workOf(node));
  const lines = [...sums]
    .sort((a, b) => descending(a[1], b[1]))
    .map(([operator, sum]) => {
      const bar = make("i", {});
      bar.style.width = `${percentOf(sum, total)}%`;
      return make("li", {}, make("code", {}, operator), make("b", {}, bar), make("span", {}, roundCount(sum)));
    });
  byId("operators").replaceChildren(...lines);
}

/** @param {PageData} data @returns {(numbers: Numbers | undefined) => void} */
export function costView({ cost, weightBytes }) {
  const parameters = counted(BigInt(cost.parameters), "parameter");
  showFigure("weights", roundBytes(BigInt(weightBytes)), parameters);
  byId("work-formula").textContent = atMost(cost.total.isBound) + cost.total.text;
  for (const [operator, reason, count] of cost.uncounted) {
    byId("left-out").append(make("div", {}, `${operator}: ${reason} `, make("small", {}, counted(count, "node"))));
  }
  byId("cost-table").hidden = cost.nodes.length === 0;
  const headings = ["Node", "Operator", "Formula", "Multiply-adds", "Share"];
  /** @type {WindowedTable<NodeCost>} */
  const table = new WindowedTable(byId("cost-table"), "The costliest nodes", headings);

  return (numbers) => {
    /** @param {NodeCost} node */
    const workOf = (node) => numbers?.[node.formula] ?? 0n;
    const sum = cost.nodes.reduce((partial, node) => partial + workOf(node), 0n);
    // Where the total's formula is past the limits, the nodes' sum is no less, since it counts both of two branches.
    const exact = numbers?.[cost.total.formula] ?? null;
    const total = exact ?? sum;
    const rest = cost.uncounted.reduce((partial, [, , count]) => partial + count, 0);
    const remark = rest > 0 ? `, without ${counted(rest, "node")}` : "";
    if (numbers)
      showFigure("work", atMost(cost.total.isBound || exact === null) + roundCount(total), grouped(total) + remark);
    else showFigure("work");
    showOperators(numbers ? cost.nodes : [], workOf, sum);
    table.show(
      cost.nodes.toSorted((a, b) => descending(workOf(a), workOf(b))),
      (node) => [
        node.label,
        node.operator,
        node.text,
        numbers ? atMost(node.isBound) + grouped(workOf(node)) : "",
        numbers ? `${percentOf(workOf(node), total).toFixed(1)}%` : "",
      ],
    );
  };
}
