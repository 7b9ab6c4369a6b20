// Draw a chart of charts/*.py in a <figure>, with a button that saves it.

import { button, download, element, quiet } from "elements.js";

const drawn = new WeakMap(); // for each figure, a promise of its Vega view

// Narrow the plots of a chart that would not fit its place, so that its text keeps its size.
function fitted(spec, place) {
  const { plotWidth, margins } = spec.usermeta ?? {};
  const factor = (place.clientWidth - margins) / plotWidth;
  if (!(factor > 0 && factor < 1)) return spec;
  const narrowed = (key, value) => {
    if (key !== "width") return value;
    if (value.step) return { step: value.step * factor };
    return typeof value === "number" ? value * factor : value;
  };
  const { datasets, ...rest } = spec;
  return { ...JSON.parse(JSON.stringify(rest), narrowed), datasets };
}

async function replace(place, spec, name, onclick) {
  const chart = element("div", { className: "chart" });
  const mode = spec.marks ? "vega" : "vega-lite";
  try {
    const { view } = await vegaEmbed(chart, fitted(spec, place), { mode, actions: false, renderer: "svg" });
    view.addEventListener("click", (event, item) => onclick?.(item));
    const save = button("Save SVG", async () => download(await view.toSVG(), `${name}.svg`, "image/svg+xml"));
    save.className = "save";
    place.replaceChildren(chart, save);
    return view;
  } catch (error) {
    console.error(error);
    place.replaceChildren(quiet(`This figure could not be drawn: ${error.message}`));
    return null;
  }
}

// Drawings of one place take turns, so that the last one asked for is the one that stays.
function inTurn(place, change) {
  const next = Promise.resolve(drawn.get(place)).then((earlier) => {
    earlier?.finalize();
    return change();
  });
  drawn.set(place, next);
  return next;
}

export const draw = (place, spec, name, onclick) => inTurn(place, () => replace(place, spec, name, onclick));
export const undraw = (place, ...instead) => inTurn(place, () => place.replaceChildren(...instead));
