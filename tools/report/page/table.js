// A table of any length, of which only the rows in view exist. The chosen row stands below it, uncut.
import { make, movedBy, tailOf } from "./dom.js";

const rowHeight = 28;
const rowsInView = 14;

/** @template Item */
export class WindowedTable {
  /** @type {Item[]} */
  #items = [];
  /** @type {(item: Item) => string[]} */
  #cellsOf = () => [];
  #chosen = -1;

  /** @param {HTMLElement} holder @param {string} label @param {string[]} headings */
  constructor(holder, label, headings) {
    this.headings = headings;
    this.rowId = `${holder.id}-chosen`;
    this.body = make("div", { role: "rowgroup" });
    const cells = headings.map((heading) => make("span", { role: "columnheader" }, heading));
    const head = make("div", { role: "row", "aria-rowindex": "1", class: "head" }, ...cells);
    this.grid = make("div", { role: "grid", tabindex: "0", "aria-label": label }, head, this.body);
    this.grid.style.setProperty("--row", `${rowHeight}px`);
    this.grid.style.maxHeight = `${(rowsInView + 1) * rowHeight}px`;
    this.detail = make("dl", { class: "facts detail" });
    holder.append(this.grid, this.detail);

    this.grid.addEventListener("scroll", () => this.#draw());
    this.grid.addEventListener("keydown", (event) => {
      const index = movedBy(event.key, this.#chosen, this.#items.length, rowsInView);
      if (index === undefined || event.key === "ArrowLeft" || event.key === "ArrowRight") return;
      event.preventDefault();
      this.#choose(index);
    });
    this.body.addEventListener("click", ({ clientY }) => {
      this.#choose(Math.floor((clientY - this.body.getBoundingClientRect().top) / rowHeight));
    });
  }

  /** @param {Item[]} items @param {(item: Item) => string[]} cellsOf */
  show(items, cellsOf) {
    this.#chosen = items.indexOf(this.#items[this.#chosen]);
    this.#items = items;
    this.#cellsOf = cellsOf;
    this.body.style.height = `${items.length * rowHeight}px`;
    this.grid.ariaRowCount = String(items.length + 1);
    this.#draw();
  }

  /** @param {number} index */
  #choose(index) {
    this.#chosen = index;
    const { grid } = this;
    grid.scrollTop = Math.max(Math.min(grid.scrollTop, index * rowHeight), (index + 2) * rowHeight - grid.clientHeight);
    this.#draw();
  }

  #draw() {
    const first = Math.max(0, Math.floor(this.grid.scrollTop / rowHeight) - rowsInView);
    const rows = this.#items.slice(first, first + 3 * rowsInView).map((item, at) => this.#makeRow(item, first + at));
    this.body.replaceChildren(...rows);
    const chosen = this.#items[this.#chosen];
    const facts = (chosen ? this.#cellsOf(chosen) : []).flatMap((text, column) => [
      make("dt", {}, this.headings[column]),
      make("dd", {}, text),
    ]);
    this.detail.replaceChildren(...facts);
    this.grid.setAttribute("aria-activedescendant", chosen ? this.rowId : "");
  }

  /** @param {Item} item @param {number} index */
  #makeRow(item, index) {
    const cells = this.#cellsOf(item).map((text, column) =>
      make("span", { role: "gridcell" }, column === 0 ? tailOf(text) : text),
    );
    const row = make("div", { role: "row", "aria-rowindex": String(index + 2) }, ...cells);
    row.style.top = `${index * rowHeight}px`;
    if (index === this.#chosen) Object.assign(row, { id: this.rowId, ariaSelected: "true" });
    return row;
  }
}
