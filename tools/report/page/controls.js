// A field and a slider for each free symbol, and the present size of each of the others.
import { byId, make } from "./dom.js";
import { greatest, least } from "./formulas.js";
import { nearestSizes } from "./nearest.js";

/** @import { Acceptance } from "./acceptance.js" */

/** Those that were given, and otherwise modest ones that the model accepts. @param {Acceptance} acceptance */
function startingSizes(acceptance) {
  const { symbols } = acceptance.data;
  const bounds = symbols.map(({ start, range, low, high }) =>
    (start ? [start, start] : (range ?? [low, high])).map(BigInt),
  );
  /** @param {bigint[]} sizes */
  const bounded = (sizes) => bounds.map(([low, high], symbol) => least(greatest(sizes[symbol], low), high));
  const wanted = bounded(symbols.map((_, symbol) => (symbol === acceptance.batch ? 1n : 128n)));
  // The larger are more typical: a mask as long as the cache, and not of one column.
  return nearestSizes(acceptance, wanted).findLast((sizes) => String(bounded(sizes)) === String(sizes)) ?? wanted;
}

class SizeControl {
  /** @param {SymbolData} symbol @param {bigint} size @param {bigint} usualEnd @param {() => void} onChange */
  constructor({ name, low, high, range }, size, usualEnd, onChange) {
    const [min, max] = range ?? [low, String(least(greatest(usualEnd, 2n * size), BigInt(high)))];
    this.size = size;
    this.field = make("input", { type: "number", min: "0", "aria-label": name });
    this.slider = make("input", { type: "range", min, max, "aria-label": name });
    this.element = make("div", { class: "size" }, make("label", {}, make("code", {}, name), this.field), this.slider);
    this.set(size);
    this.slider.addEventListener("input", () => {
      this.set(BigInt(this.slider.valueAsNumber));
      onChange();
    });
    this.field.addEventListener("input", () => {
      const isSize = /^\d+$/.test(this.field.value);
      this.field.ariaInvalid = String(!isSize);
      if (!isSize) return;
      this.size = BigInt(this.field.value);
      this.slider.value = this.field.value;
      onChange();
    });
    // What is no size gives way to the size that the page shows.
    this.field.addEventListener("blur", () => this.set(this.size));
  }

  /** @param {bigint} size */
  set(size) {
    this.size = size;
    this.field.value = this.slider.value = String(size);
    this.field.ariaInvalid = "false";
  }
}

export class Controls {
  /** @type {Map<number, SizeControl>} */
  #free = new Map();
  /** @type {{ place: Place, output: HTMLElement }[]} */
  #followers = [];

  /** @param {Acceptance} acceptance @param {() => void} onChange */
  constructor(acceptance, onChange) {
    this.start = startingSizes(acceptance);
    const { symbols } = acceptance.data;
    for (const [index, symbol] of symbols.entries()) {
      if (symbol.follows) {
        const output = make("output", { "aria-label": symbol.name, "aria-live": "off" });
        this.#followers.push({ place: symbol.size, output });
        const formula = make("code", {}, symbol.name, make("small", {}, ` = ${symbol.follows}`));
        byId("sizes").append(make("div", { class: "size" }, make("label", {}, formula, output)));
      } else {
        const control = new SizeControl(symbol, this.start[index], index === acceptance.batch ? 64n : 1024n, onChange);
        this.#free.set(index, control);
        byId("sizes").append(control.element);
      }
    }
    if (symbols.length === 0) byId("sizes").append(make("p", { class: "note" }, "The inputs have no symbols."));
  }

  /** By symbol. No formula reads that of a symbol that is not free. */
  get sizes() {
    return this.start.map((size, symbol) => this.#free.get(symbol)?.size ?? size);
  }

  set sizes(sizes) {
    for (const [symbol, control] of this.#free) control.set(sizes[symbol]);
  }

  /** @param {Numbers} numbers */
  showFollowers(numbers) {
    for (const { place, output } of this.#followers) output.textContent = String(numbers[place] ?? "?");
  }
}
