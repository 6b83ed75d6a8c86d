// Whether the sizes are accepted, what they break, and a button for each of the nearest that run.
import { byId, make } from "./dom.js";
import { labelOfNodes } from "./wording.js";

/** As in "height=96, width=64". @param {PageData} data @param {bigint[]} variant @param {bigint[]} sizes */
function differences({ symbols }, variant, sizes) {
  return symbols
    .flatMap(({ name, follows }, at) => (follows || variant[at] === sizes[at] ? [] : `${name}=${variant[at]}`))
    .join(", ");
}

/**
 * @param {PageData} data
 * @param {{ sizes: bigint[], broken?: Condition, nearest: bigint[][] }} verdict
 * @param {(sizes: bigint[]) => void} choose
 */
export function showVerdict(data, { sizes, broken, nearest }, choose) {
  const [kind, title] = !broken
    ? ["accepted", "Accepted"]
    : broken.refuses === false
      ? ["uncovered", "Not covered"]
      : ["refused", "Refused"];
  const parts = [make("strong", {}, title)];
  if (broken) {
    const lead = kind === "refused" ? "These sizes break " : "The formulas assume ";
    parts.push(make("p", {}, lead, make("code", {}, broken.text), make("small", {}, labelOfNodes(data, broken.nodes))));
  } else {
    const isPartial = data.unknowns.length > 0 || data.requirements.some(({ conditional }) => conditional);
    parts.push(make("p", {}, `These sizes meet every requirement${isPartial ? " that can be checked" : ""}.`));
  }
  const buttons = nearest.map((variant) => {
    const button = make("button", { type: "button" }, differences(data, variant, sizes));
    button.addEventListener("click", () => {
      choose(variant);
      byId("verdict").focus();
    });
    return button;
  });
  if (buttons.length > 0) {
    parts.push(make("p", { class: "nearest" }, make("span", {}, "The nearest that run:"), ...buttons));
    parts.push(make("small", {}, `The figures are for ${buttons[0].textContent}.`));
  }
  byId("verdict").className = kind;
  byId("verdict").replaceChildren(...parts);
}
