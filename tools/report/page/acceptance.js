// Whether the model accepts some sizes. It checks what the library's evaluator checks, in the same order.
import { Formulas, largestSize } from "./formulas.js";

/**
 * @typedef {object} Check
 * @property {Condition} condition
 * @property {Place[]} places what must be computed for it
 * @property {number[]} symbols
 * @property {(numbers: Numbers) => boolean} holds
 */

/** @param {Condition["alternatives"][number]} comparison @param {Numbers} numbers */
function mayHold([leftPlace, relation, rightPlace], numbers) {
  const [left, right] = [numbers[leftPlace], numbers[rightPlace]];
  if (left === null || right === null) return true;
  return relation === "<=" ? left <= right : (left === right) === (relation === "==");
}

/** @param {string} text @param {boolean} refuses @returns {Condition} */
const plainCondition = (text, refuses) => ({ text, refuses, conditional: false, nodes: [], alternatives: [] });

export class Acceptance {
  /** @param {PageData} data */
  constructor(data) {
    this.data = data;
    this.formulas = new Formulas(data.formulas);
    this.ranges = data.symbols.map(({ low, high }) => [BigInt(low), BigInt(high)]);
    this.batch = this.#findBatch();
    const ranges = data.symbols.map((_, symbol) => this.#checkOfRange(symbol));
    // Requirements were derived under the assumptions, so a broken one means nothing unless those hold.
    const conditions = [...data.assumptions, ...data.requirements]
      .filter((condition) => !condition.conditional && condition.alternatives.length > 0)
      .map((condition) => this.#checkOfCondition(condition));
    this.checks = [
      ...ranges.filter((_, symbol) => !data.symbols[symbol].follows),
      ...conditions,
      ...ranges.filter((_, symbol) => data.symbols[symbol].follows),
    ];
    /** The first value of the main graph that has each dim. @type {Map<Place, string>} */
    this.watched = new Map();
    for (const value of data.values) {
      if (!value) continue;
      const [name, , type, , , isInMainGraph] = value;
      for (const [place, isBound] of data.types[type].dims ?? []) {
        if (isInMainGraph && !isBound && !this.watched.has(place)) this.watched.set(place, name);
      }
    }
  }

  /** The first thing that these numbers break. @param {Numbers} numbers @returns {Condition | undefined} */
  broken(numbers) {
    const failed = this.checks.find((check) => !check.holds(numbers));
    if (failed) return failed.condition;
    for (const [place, name] of this.watched) {
      const dim = numbers[place] ?? 0n;
      if (dim < 0n) return plainCondition(`no dim of '${name}' is negative`, true);
      if (dim > largestSize) return plainCondition(`the dims of '${name}' fit in 64 bits`, false);
    }
    return undefined;
  }

  /** @param {Condition} condition @returns {Check} */
  #checkOfCondition(condition) {
    return {
      condition,
      ...this.formulas.partsOf(condition.alternatives.flatMap(([left, , right]) => [left, right])),
      holds: (numbers) => condition.alternatives.some((comparison) => mayHold(comparison, numbers)),
    };
  }

  /** @param {number} symbol @returns {Check} */
  #checkOfRange(symbol) {
    const { name, size } = this.data.symbols[symbol];
    const [low, high] = this.ranges[symbol];
    return {
      condition: plainCondition(`${low} <= ${name} <= ${high}`, false),
      ...this.formulas.partsOf([size]),
      holds: (numbers) => (numbers[size] ?? low) >= low && (numbers[size] ?? low) <= high,
    };
  }

  /** The symbol that is named so, or else the first dim of the first input that has more. It is -1 if there is none. */
  #findBatch() {
    const { symbols, types, values, inputs } = this.data;
    const named = symbols.findIndex(({ name }) => /^batch/i.test(name));
    const input = values[inputs[0]];
    const dims = (input && types[input[2]].dims) || [];
    return named >= 0 || dims.length < 2 ? named : symbols.findIndex(({ size }) => size === dims[0][0]);
  }
}
