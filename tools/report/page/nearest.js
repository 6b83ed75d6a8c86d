// The search of infer/src/analysis/nearest.cpp, which gives the reasons. The page's tests hold the two together.
import { greatest, least } from "./formulas.js";

/** @import { Acceptance } from "./acceptance.js" */

const mostCulprits = 16;
const workOfAScan = 2 ** 23;
const workOfATrial = 64;
const shortestScan = 64;
const scansOfASearch = 16;
const trialsForEachSlot = 256;
const pairReach = 256n;

class SizeSearch {
  /** @param {Acceptance} acceptance @param {bigint[]} sizes which it changes @param {bigint} direction */
  constructor(acceptance, sizes, direction) {
    this.acceptance = acceptance;
    this.sizes = sizes;
    this.direction = direction;
    this.numbers = acceptance.formulas.evaluate(sizes);
    /** The checks before the fault that mention each symbol. @type {import("./acceptance.js").Check[][]} */
    this.earlier = sizes.map(() => []);
    this.fault = acceptance.checks[0];
    const { slotCount } = acceptance.data;
    this.steps = BigInt(Math.floor(workOfAScan / (slotCount + workOfATrial)) + shortestScan);
    this.trialsLeft = (scansOfASearch * workOfAScan) / workOfATrial + trialsForEachSlot * slotCount;
  }

  /** Stops at the first check that it cannot mend. */
  mendAll() {
    for (const check of this.acceptance.checks) {
      this.fault = check;
      if (!this.holds(check) && !this.mend()) return;
      for (const symbol of check.symbols) this.earlier[symbol].push(check);
    }
  }

  /** @param {import("./acceptance.js").Check} check */
  holds(check) {
    this.trialsLeft -= 1;
    this.acceptance.formulas.update(this.numbers, this.sizes, check.places);
    return check.holds(this.numbers);
  }

  /** @param {number[]} changed */
  isMended(...changed) {
    return this.holds(this.fault) && changed.every((symbol) => this.earlier[symbol].every((each) => this.holds(each)));
  }

  mend() {
    const { symbols } = this.fault;
    const others = symbols.filter((symbol) => symbol !== this.acceptance.batch);
    return (others.length > 0 && others.length < symbols.length && this.mendWith(others)) || this.mendWith(symbols);
  }

  /** @param {number[]} symbols */
  mendWith(symbols) {
    const culprits = symbols.slice(0, mostCulprits);
    const directions = [this.direction, -this.direction];
    return (
      directions.some((direction) => this.scanEach(culprits, direction)) ||
      culprits.some((symbol) => this.scanFromBelow(symbol)) ||
      (culprits.length >= 2 && directions.some((direction) => this.scanPair(culprits[0], culprits[1], direction)))
    );
  }

  /** @param {number} symbol @param {bigint} direction @param {bigint} steps @param {number[]} alsoChanged */
  scan(symbol, direction, steps, ...alsoChanged) {
    const { sizes } = this;
    const start = sizes[symbol];
    for (let left = steps; left > 0n && this.trialsLeft > 0 && (direction > 0n || sizes[symbol] > 1n); left--) {
      sizes[symbol] += direction;
      if (this.isMended(symbol, ...alsoChanged)) return true;
    }
    sizes[symbol] = start;
    return false;
  }

  /** @param {number[]} culprits @param {bigint} direction */
  scanEach(culprits, direction) {
    const { sizes } = this;
    let movable = culprits.toReversed();
    for (let distance = 1n; distance <= this.steps && this.trialsLeft > 0 && movable.length > 0; distance++) {
      if (direction < 0n) movable = movable.filter((symbol) => sizes[symbol] > distance);
      for (const symbol of movable) {
        const start = sizes[symbol];
        sizes[symbol] += direction * distance;
        if (this.isMended(symbol)) return true;
        sizes[symbol] = start;
      }
    }
    return false;
  }

  /** @param {number} symbol */
  scanFromBelow(symbol) {
    const { sizes } = this;
    const start = sizes[symbol];
    if (start <= this.steps) return false;
    sizes[symbol] = this.steps;
    if (!this.scan(symbol, -1n, this.steps)) {
      sizes[symbol] = start;
      return false;
    }
    for (let stride = 2n ** 62n; stride > 0n; stride /= 2n) {
      if (stride >= start - sizes[symbol]) continue;
      sizes[symbol] += stride;
      if (!this.isMended(symbol)) sizes[symbol] -= stride;
    }
    return true;
  }

  /** @param {number} first @param {number} second @param {bigint} direction */
  scanPair(first, second, direction) {
    for (let reach = 1n; reach <= pairReach; reach++) {
      for (const moved of [first, second]) {
        this.sizes[moved] += direction * reach;
        if (this.sizes[moved] > 0n && this.scan(moved === first ? second : first, direction, reach, moved)) return true;
        this.sizes[moved] -= direction * reach;
      }
    }
    return false;
  }
}

/**
 * Up to two sets of accepted sizes: one that prefers smaller sizes, and one that prefers larger.
 * @param {Acceptance} acceptance @param {bigint[]} sizes
 */
export function nearestSizes(acceptance, sizes) {
  /** @type {bigint[][]} */
  const found = [];
  for (const direction of [-1n, 1n]) {
    const variant = acceptance.ranges.map(([low, high], symbol) => least(greatest(sizes[symbol], low), high));
    new SizeSearch(acceptance, variant, direction).mendAll();
    const isNew = String(found[0]) !== String(variant);
    if (isNew && !acceptance.broken(acceptance.formulas.evaluate(variant))) found.push(variant);
  }
  return found;
}
