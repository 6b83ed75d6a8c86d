// Text reaches the page only through text nodes and attributes, so a name is never read as markup.

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Record<string, string>} attributes @param {(Node | string)[]} children
 */
export function make(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/** For a place that is too narrow, where the style cuts a name's start: its end tells more. @param {string} name */
export const tailOf = (name) => make("span", { class: "tail", title: name }, make("bdi", { dir: "ltr" }, name));

/** Fills one of the large figures. @param {string} id @param {string} rounded @param {string} exact */
export function showFigure(id, rounded = "\u2013", exact = "") {
  byId(id).replaceChildren(make("strong", {}, rounded), make("span", {}, exact));
}

/** Where a key takes a cursor in a list, if it is such a key. @param {string} key @param {number} at @param {number} count */
export function movedBy(key, at, count, page = 10) {
  /** @type {Record<string, number>} */
  const moves = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1, PageUp: -page, PageDown: page };
  const target = key === "Home" ? 0 : key === "End" ? count - 1 : at + moves[key];
  return Number.isNaN(target) ? undefined : Math.max(0, Math.min(target, count - 1));
}
