// A canvas with steps along it and bytes up it, and a cursor that the pointer and the keys move.
import { movedBy } from "./dom.js";
import { grouped, roundBytes } from "./wording.js";

/**
 * @typedef {object} Plot
 * @property {(first: number, last: number, low: number, high: number, colour: string) => void} fill
 * @property {(name: string) => string} colour one of the style's
 */

/**
 * @typedef {object} Picture
 * @property {number} top its most bytes
 * @property {number} startStep where the cursor is until it is moved
 * @property {(plot: Plot, step: number) => void} paint
 * @property {(step: number) => string} describe shows what is at the cursor, and gives it in a few words
 */

const margin = { left: 68, right: 10, top: 10, bottom: 24 };

export class Chart {
  /** @type {Picture | undefined} */
  #picture;
  /** @type {number | undefined} */
  #chosenStep;

  /** @param {HTMLElement} canvas @param {number} stepCount */
  constructor(canvas, stepCount) {
    this.canvas = /** @type {HTMLCanvasElement} */ (canvas);
    this.stepCount = Math.max(stepCount, 1);
    canvas.ariaValueMax = String(this.stepCount - 1);
    canvas.addEventListener("pointermove", ({ offsetX }) => {
      const share = (offsetX - margin.left) / (canvas.clientWidth - margin.left - margin.right);
      this.#choose(Math.max(0, Math.min(Math.floor(share * this.stepCount), this.stepCount - 1)));
    });
    canvas.addEventListener("pointerleave", () => this.#choose(undefined));
    canvas.addEventListener("keydown", (event) => {
      const step = movedBy(event.key, this.#step, this.stepCount, Math.ceil(this.stepCount / 20));
      if (step === undefined && event.key !== "Escape") return;
      event.preventDefault();
      this.#choose(step);
    });
    new ResizeObserver(() => this.#draw()).observe(canvas);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.#draw());
  }

  /** @param {Picture | undefined} picture */
  show(picture) {
    this.#picture = picture;
    this.#draw();
  }

  get #step() {
    return this.#chosenStep ?? this.#picture?.startStep ?? 0;
  }

  /** @param {number | undefined} step */
  #choose(step) {
    if (step === this.#chosenStep) return;
    this.#chosenStep = step;
    this.#draw();
  }

  #draw() {
    const { canvas, stepCount } = this;
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    const context = canvas.getContext("2d");
    const picture = this.#picture;
    if (!context || !picture) return;
    context.scale(devicePixelRatio, devicePixelRatio);
    const style = getComputedStyle(canvas);
    const colour = (/** @type {string} */ name) => style.getPropertyValue(`--${name}`);
    const width = canvas.clientWidth - margin.left - margin.right;
    const height = canvas.clientHeight - margin.top - margin.bottom;
    const top = Math.max(picture.top, 1);
    const x = (/** @type {number} */ step) => margin.left + Math.round((step / stepCount) * width);
    const y = (/** @type {number} */ bytes) => margin.top + height - Math.round((bytes / top) * height);

    context.font = `11px ${style.fontFamily}`;
    context.textBaseline = "middle";
    context.textAlign = "right";
    for (let bytes = 0; bytes <= top; bytes += 2 ** Math.max(0, Math.ceil(Math.log2(top / 5)))) {
      context.fillStyle = colour("line");
      context.fillRect(margin.left, y(bytes), width, 1);
      context.fillStyle = colour("faint");
      context.fillText(roundBytes(bytes).replace(".0", ""), margin.left - 8, y(bytes));
    }
    context.fillText(grouped(stepCount - 1), x(stepCount), y(0) + 14);
    context.textAlign = "left";
    context.fillText("step 0", x(0), y(0) + 14);

    /** @type {Plot["fill"]} */
    const fill = (first, last, low, high, fillStyle) => {
      const [across, up] = [x(Math.min(last + 1, stepCount)) - x(first), y(low) - y(high)];
      const gap = across > 6 && up > 3 ? 1 : 0;
      context.fillStyle = fillStyle;
      context.fillRect(x(first), y(high) + gap, Math.max(across - gap, 1), Math.max(up - gap, 1));
    };
    picture.paint({ fill, colour }, this.#step);
    const cursor = (x(this.#step) + x(this.#step + 1)) / 2;
    context.fillStyle = colour("text");
    context.fill(new Path2D(`M${cursor},${y(0) + 1} l5,7 h-10 z`));
    canvas.ariaValueNow = String(this.#step);
    canvas.ariaValueText = picture.describe(this.#step);
  }
}
