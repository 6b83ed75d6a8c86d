// Reads the model's data, and brings every view up to date when a size changes.
import { Acceptance } from "./acceptance.js";
import { Controls } from "./controls.js";
import { costView } from "./cost_view.js";
import { byId } from "./dom.js";
import { memoryView } from "./memory_view.js";
import { nearestSizes } from "./nearest.js";
import { summaryView } from "./summary_view.js";
import { valuesView } from "./values_view.js";
import { showVerdict } from "./verdict_view.js";

/** @param {PageData} data */
function start(data) {
  const acceptance = new Acceptance(data);
  const views = [summaryView, memoryView, costView, valuesView].map((view) => view(data));
  const controls = new Controls(acceptance, update);

  function update() {
    const { sizes } = controls;
    const numbers = acceptance.formulas.evaluate(sizes);
    const broken = acceptance.broken(numbers);
    const nearest = broken ? nearestSizes(acceptance, sizes) : [];
    controls.showFollowers(numbers);
    showVerdict(data, { sizes, broken, nearest }, (chosen) => {
      controls.sizes = chosen;
      update();
    });
    // The formulas mean nothing at refused sizes. Showing the nearest keeps the page steady while a slider moves.
    const shown = broken ? nearest[0] && acceptance.formulas.evaluate(nearest[0]) : numbers;
    for (const view of views) view(shown);
  }
  update();
}

start(JSON.parse(byId("model").textContent ?? ""));
