// Numbers and names as the page shows them.

const digitGroups = new Intl.NumberFormat("en-US");

/** @param {bigint | number} number */
export const grouped = (number) => digitGroups.format(number);

/** @param {bigint | number} count @param {string} noun */
export const counted = (count, noun) => `${grouped(count)} ${noun}${Number(count) === 1 ? "" : "s"}`;

/** @param {boolean} isBound */
export const atMost = (isBound) => (isBound ? "\u2264 " : "");

/** @param {bigint | number} number @param {number} base @param {string[]} units @param {number} decimals */
function scaled(number, base, units, decimals) {
  let [rest, unit] = [Number(number), 0];
  for (; rest >= base && unit + 1 < units.length; unit++) rest /= base;
  return `${rest.toFixed(unit === 0 ? 0 : decimals)} ${units[unit]}`.trim();
}

/** As in "32.0 MiB". @param {bigint | number} bytes */
export const roundBytes = (bytes) => scaled(bytes, 1024, ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"], 1);

/** As in "4.09 G". @param {bigint} count */
export const roundCount = (count) => scaled(count, 1000, ["", "k", "M", "G", "T", "P", "E"], 2);

/** @param {bigint} part @param {bigint} whole */
export const percentOf = (part, whole) => (whole > 0n ? (100 * Number(part)) / Number(whole) : 0);

/** As in "join2 and 2 more". @param {PageData} data @param {number[]} nodes */
export function labelOfNodes(data, nodes) {
  if (nodes.length === 0) return "";
  return data.nodes[nodes[0]] + (nodes.length > 1 ? ` and ${nodes.length - 1} more` : "");
}

/** As in "[1, 64, ?]". @param {TypeData} type @param {Numbers | undefined} numbers */
export function shapeText({ dims }, numbers) {
  if (!dims || !numbers) return "";
  const sizes = dims.map(([place, isBound]) => (numbers[place] === null ? "?" : atMost(isBound) + numbers[place]));
  return `[${sizes.join(", ")}]`;
}
