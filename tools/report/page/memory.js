// What Footprint::peak() and Plan::layout() compute, for every step.
import { greatest } from "./formulas.js";

/**
 * A value, or a block of the arena, from its first step to its last.
 * @typedef {{ name: string, first: number, last: number, bytes: bigint, isBound: boolean, offset?: bigint }} Room
 */

/** @param {Room} room @param {number} step */
export const isLiveAt = (room, step) => room.first <= step && step <= room.last;

/** @param {Room[]} rooms @param {number} stepCount */
function bytesByStep(rooms, stepCount) {
  /** @type {bigint[]} */
  const byStep = new Array(stepCount + 1).fill(0n);
  for (const { first, last, bytes } of rooms) {
    byStep[first] += bytes;
    if (last < stepCount) byStep[last + 1] -= bytes;
  }
  let peakStep = 0;
  for (let step = 1; step < stepCount; step++) {
    byStep[step] += byStep[step - 1];
    if (byStep[step] > byStep[peakStep]) peakStep = step;
  }
  return { byStep: byStep.slice(0, stepCount), peakStep };
}

/** @param {PageData} data @param {Numbers} numbers */
export function liveMemory(data, numbers) {
  /** @type {Room[]} */
  const rooms = [];
  for (const [value, first, last] of data.activations) {
    const [name, , , place, isBound, isInMainGraph] = /** @type {ValueData} */ (data.values[value]);
    const bytes = numbers[place];
    if (bytes === null || bytes < 0n) continue;
    rooms.push({ name, first, last, bytes, isBound: isBound || !isInMainGraph });
  }
  const { byStep, peakStep } = bytesByStep(rooms, data.steps.length);
  const isBound = rooms.some((room) => room.isBound && isLiveAt(room, peakStep));
  return { rooms, byStep, peakStep, isBound, unsized: data.activations.length - rooms.length };
}

/** @param {PageData} data @param {Numbers} numbers */
export function arenaLayout(data, numbers) {
  const alignment = BigInt(data.plan.alignment);
  /** @type {Room[]} */
  const rooms = [];
  /** @type {bigint[]} */
  const ends = [];
  for (const [value, first, last, leastOffset, ...beneath] of data.plan.blocks) {
    const [name, , , place, isBound] = /** @type {ValueData} */ (data.values[value]);
    const bytes = greatest(numbers[place] ?? 0n, 0n);
    const offset = beneath.reduce((top, block) => greatest(top, ends[block]), BigInt(leastOffset));
    rooms.push({ name, first, last, bytes, isBound, offset });
    ends.push(offset + ((bytes + alignment - 1n) & -alignment));
  }
  return { rooms, bytes: ends.reduce(greatest, 0n), peakStep: bytesByStep(rooms, data.plan.steps.length).peakStep };
}
