// The live bytes at each step, and the map of the arena.
import { Chart } from "./chart.js";
import { byId, make, showFigure, tailOf } from "./dom.js";
import { descending } from "./formulas.js";
import { arenaLayout, isLiveAt, liveMemory } from "./memory.js";
import { atMost, counted, grouped, roundBytes } from "./wording.js";

/** @import { Picture } from "./chart.js" */
/** @import { Room } from "./memory.js" */

const largestListed = 4;
const mostColumns = 1000;

/**
 * Lists the largest of what is live at a step.
 * @param {string} id @param {PageData} data @param {(number | null)[]} steps @param {Room[]} rooms @param {number} step
 */
function describeStep(id, data, steps, rooms, step) {
  const live = rooms.filter((room) => isLiveAt(room, step)).sort((a, b) => descending(a.bytes, b.bytes));
  const total = live.reduce((sum, room) => sum + room.bytes, 0n);
  const node = data.nodes[steps[step] ?? -1] ?? "the end of a graph";
  const amount = `${roundBytes(total)} in ${counted(live.length, "value")}`;
  /** @param {string} name @param {string} text */
  const line = (name, text) => make("li", {}, make("code", {}, tailOf(name)), make("span", {}, text));
  const lines = live.slice(0, largestListed).map(({ name, bytes, isBound, offset }) => {
    return line(name, atMost(isBound) + roundBytes(bytes) + (offset === undefined ? "" : ` at ${grouped(offset)}`));
  });
  byId(id).replaceChildren(line(node, amount), ...lines);
  return `${node}: ${amount}`;
}

/** @param {number} count */
const without = (count) => (count > 0 ? `, without ${counted(count, "value")} of no known size` : "");

/** @param {PageData} data @param {ReturnType<typeof liveMemory>} memory @returns {Picture} */
function livePicture(data, { rooms, byStep, peakStep }) {
  const heights = byStep.map(Number);
  return {
    top: heights[peakStep],
    startStep: peakStep,
    paint({ fill, colour }, cursor) {
      const shade = colour("shade-0");
      const stride = Math.ceil(heights.length / mostColumns);
      for (let step = 0; step < heights.length; step += stride) {
        fill(step, step + stride - 1, 0, Math.max(...heights.slice(step, step + stride)), shade);
      }
      fill(cursor, cursor, 0, heights[cursor], colour("cursor"));
    },
    describe: (step) => describeStep("live-step", data, data.steps, rooms, step),
  };
}

/** @param {PageData} data @param {ReturnType<typeof arenaLayout>} arena @returns {Picture} */
function arenaPicture(data, { rooms, bytes, peakStep }) {
  const boxes = rooms
    .filter((room) => room.bytes > 0n)
    .map((room) => ({ room, low: Number(room.offset), high: Number(room.offset) + Number(room.bytes) }));
  return {
    top: Number(bytes),
    startStep: peakStep,
    paint({ fill, colour }, cursor) {
      const shades = [0, 1, 2].map((shade) => colour(`shade-${shade}`));
      for (const [at, { room, low, high }] of boxes.entries()) fill(room.first, room.last, low, high, shades[at % 3]);
      const marked = colour("cursor");
      for (const { room, low, high } of boxes)
        if (isLiveAt(room, cursor)) fill(room.first, room.last, low, high, marked);
    },
    describe: (step) => describeStep("arena-step", data, data.plan.steps, rooms, step),
  };
}

/** @param {PageData} data @returns {(numbers: Numbers | undefined) => void} */
export function memoryView(data) {
  const liveChart = new Chart(byId("live-chart"), data.steps.length);
  const arenaChart = new Chart(byId("arena-chart"), data.plan.steps.length);
  return (numbers) => {
    byId("memory").hidden = !numbers;
    if (!numbers) {
      showFigure("peak");
      showFigure("arena");
      return;
    }
    const memory = liveMemory(data, numbers);
    const peak = memory.byStep[memory.peakStep];
    showFigure("peak", atMost(memory.isBound) + roundBytes(peak), counted(peak, "byte") + without(memory.unsized));
    liveChart.show(livePicture(data, memory));
    const arena = arenaLayout(data, numbers);
    showFigure("arena", roundBytes(arena.bytes), counted(arena.bytes, "byte") + without(data.plan.unsized));
    arenaChart.show(arenaPicture(data, arena));
  };
}
