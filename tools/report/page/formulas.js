// Evaluates the table of formulas on exact integers.

/** @param {bigint} a @param {bigint} b */
export const least = (a, b) => (a < b ? a : b);
/** @param {bigint} a @param {bigint} b */
export const greatest = (a, b) => (a > b ? a : b);
/** For sorting. @param {bigint} a @param {bigint} b */
export const descending = (a, b) => (a < b ? 1 : a > b ? -1 : 0);

export const largestSize = 2n ** 63n - 1n;

/** It takes the divisor's sign, as in Python. @param {bigint} a @param {bigint} b */
const remainder = (a, b) => ((a % b) + b) % b;

/** @type {Record<string, (a: bigint, b: bigint) => bigint | null>} */
const arithmetic = {
  add: (a, b) => a + b,
  subtract: (a, b) => a - b,
  multiply: (a, b) => a * b,
  floor_div: (a, b) => (b === 0n ? null : (a - remainder(a, b)) / b),
  mod: (a, b) => (b === 0n ? null : remainder(a, b)),
  min: least,
  max: greatest,
};

/**
 * @param {Operation} operation
 * @returns {(numbers: Numbers, sizes: bigint[]) => bigint | null}
 */
function compile([name, ...operands]) {
  if (name === "unknown") return () => null;
  if (name === "constant") {
    const constant = BigInt(operands[0]);
    return () => constant;
  }
  const [first, ...others] = operands.map(Number);
  if (name === "symbol") return (_, sizes) => sizes[first];
  if (name === "negate") return (numbers) => numbers[first] && -numbers[first];
  const apply = arithmetic[name];
  return (numbers) => {
    let result = numbers[first];
    for (const place of others) {
      const operand = numbers[place];
      // A size in a branch that is not taken has no value, and is multiplied by 0.
      if (name === "multiply" && (result === 0n || operand === 0n)) return 0n;
      if (result === null || operand === null) return null;
      result = apply(result, operand);
    }
    return result;
  };
}

export class Formulas {
  /** @param {Operation[]} operations */
  constructor(operations) {
    this.operations = operations;
    this.compiled = operations.map(compile);
  }

  /** @param {bigint[]} sizes by symbol @returns {Numbers} */
  evaluate(sizes) {
    const numbers = new Array(this.compiled.length).fill(null);
    this.update(numbers, sizes, this.compiled.keys());
    return numbers;
  }

  /** @param {Numbers} numbers @param {bigint[]} sizes @param {Iterable<Place>} places in ascending order */
  update(numbers, sizes, places) {
    for (const place of places) numbers[place] = this.compiled[place](numbers, sizes);
  }

  /** The places that these formulas need, and their symbols, both in ascending order. @param {Place[]} roots */
  partsOf(roots) {
    const places = new Set(roots);
    const symbols = [];
    for (const place of places) {
      const [name, ...operands] = this.operations[place];
      if (name === "symbol") symbols.push(Number(operands[0]));
      else if (name !== "constant") for (const operand of operands) places.add(Number(operand));
    }
    return { places: [...places].sort((a, b) => a - b), symbols: symbols.sort((a, b) => a - b) };
  }
}
