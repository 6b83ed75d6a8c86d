// The table of values, and its search.
import { byId } from "./dom.js";
import { WindowedTable } from "./table.js";
import { atMost, counted, grouped, shapeText } from "./wording.js";

/** @param {PageData} data @returns {(numbers: Numbers | undefined) => void} */
export function valuesView(data) {
  const isInitializer = (/** @type {ValueData} */ value) => Number(value[1] === "initializer");
  const all = data.values.filter((value) => value !== null).sort((a, b) => isInitializer(a) - isInitializer(b));
  const texts = all.map(([name, source, type]) => `${name} ${source} ${data.types[type].text}`.toLowerCase());
  /** @type {WindowedTable<ValueData>} */
  const table = new WindowedTable(byId("value-table"), "Values", ["Value", "From", "Type", "Shape now", "Bytes"]);
  const search = /** @type {HTMLInputElement} */ (byId("search"));
  let found = all;
  /** @type {Numbers | undefined} */
  let numbers;

  /** @param {ValueData} value */
  function cellsOf([name, source, type, place, isBound]) {
    const bytes = numbers?.[place] ?? null;
    const amount = bytes === null ? "" : atMost(isBound) + grouped(bytes);
    return [name, source, data.types[type].text, shapeText(data.types[type], numbers), amount];
  }

  function show() {
    byId("found").textContent =
      (found.length < all.length ? `${grouped(found.length)} of ` : "") + counted(all.length, "value");
    table.show(found, cellsOf);
  }

  search.addEventListener("input", () => {
    const words = search.value.toLowerCase().split(/\s+/);
    found = all.filter((_, at) => words.every((word) => texts[at].includes(word)));
    table.grid.scrollTop = 0;
    show();
  });
  return (present) => {
    numbers = present;
    show();
  };
}
