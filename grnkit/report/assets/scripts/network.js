// The drawing of the network, and its controls.

import { go, view, watch } from "address.js";
import { chosenEdge, chosenGene, geneLink, hasOnlyKnownTargets, openEdge, openGene, passesFilters } from "choices.js";
import { $, quiet } from "elements.js";
import { draw, undraw } from "figures.js";
import {
  allEdges, edges, effectOf, isDirected, isKnown, isLeading, labels, LEADING, result, stimuli, tellingFirst,
} from "result.js";
import { count, counted } from "words.js";

const FULL_WIDTH = 680; // a narrower drawing holds fewer edges
const DRAG = 4; // pixels; a shorter move is a click
const place = $("#network");
let drawing = { key: null, view: Promise.resolve(null) };
let wasDragged = false;

// Return the edges to draw, how many could be drawn, and the gene that they are around, if any.
function edgesToDraw() {
  const [gene, edge] = [chosenGene(), chosenEdge()];
  const share = Math.min(place.clientWidth / FULL_WIDTH, 1);
  const limit = (usual) => Number(view.drawn) || Math.round(usual * share);
  const passing = allEdges.filter(passesFilters);
  const touches = (node) => (each) => edges.source[each] === node || edges.target[each] === node;

  const whole = passing.slice(0, limit(result.usuallyDrawn));
  const isInWhole = !view.gene || (edge === undefined ? whole.some(touches(gene)) : whole.includes(edge));
  if (!view.around && isInWhole) return { shown: whole, total: passing.length };

  const centre = edge === undefined ? gene : edges.source[edge];
  const around = tellingFirst(passing.filter(touches(centre)), centre);
  const shown = around.slice(0, limit(result.drawnAround));
  if (edge !== undefined && !shown.includes(edge)) shown.push(edge);
  return { shown, total: around.length, centre };
}

function caption({ shown, total, centre }) {
  const kind = view.weaker ? "edge" : `${LEADING} edge`;
  const how = shown.length < total ? `${count(shown.length)} of ${counted(total, kind)}` : counted(total, kind);
  const where = centre === undefined ? "" : ` around ${labels[centre]}`;
  const added = shown.length > total ? ", and the chosen one" : "";
  return `${how}${where}${added}. Wider lines score higher. Click a gene or an edge. Ctrl and the wheel zoom.`;
}

function whyEmpty(centre) {
  const where = centre === undefined ? "" : ` around ${labels[centre]}`;
  if (view.weaker) return quiet(`There is no edge to draw${where}.`);
  const known = hasOnlyKnownTargets(chosenGene()) ? [" Or see the known targets of ", geneLink(chosenGene()), "."] : [];
  return quiet(`There is no ${LEADING} edge to draw${where}. “Weaker edges” shows the best of the rest.`, ...known);
}

function layOut({ shown, centre }) {
  if (!shown.length) return undraw(place, whyEmpty(centre));
  const spec = structuredClone(result.networkSpec);
  [spec.width, spec.height] = [place.clientWidth, place.clientHeight];
  spec.data[0].values = shown.map((edge) => ({
    edge,
    source: edges.source[edge],
    target: edges.target[edge],
    sourceName: labels[edges.source[edge]],
    targetName: labels[edges.target[edge]],
    stimulus: stimuli.has(edges.source[edge]),
    score: edges.score[edge],
    sign: effectOf(edge).sign,
    selected: result.selects ? isLeading(edge) : null,
    known: isKnown(edge),
    directed: isDirected(edge),
  }));
  return draw(place, spec, centre === undefined ? "network" : `network around ${labels[centre]}`, choose);
}

function choose(item) {
  if (wasDragged) return;
  if (item?.mark.name === "node") openGene(item.datum.id, {});
  if (item?.mark.name === "reach") openEdge(item.datum.datum.edge);
}

async function showNetwork() {
  const wanted = edgesToDraw();
  $("#caption").textContent = wanted.shown.length ? caption(wanted) : "";
  $("#whole").ariaPressed = wanted.centre === undefined;
  $("#around").ariaPressed = wanted.centre !== undefined;
  $("#around").textContent = `Around ${labels[wanted.centre ?? chosenGene()]}`;
  // The layout stays while only the choice within it changes.
  const key = JSON.stringify([wanted.shown, wanted.centre, place.clientWidth, wanted.shown.length || view]);
  if (key !== drawing.key) {
    drawing = { key, view: layOut(wanted) };
    place.classList.remove("zoomed");
  }
  const edge = chosenEdge();
  const gene = view.gene ? [chosenGene()] : [];
  const chosen = edge === undefined ? gene : [edges.source[edge], edges.target[edge]];
  await (await drawing.view)?.signal("chosen", chosen).runAsync();
}

async function zoomBy(factor) {
  const chart = await drawing.view;
  if (!chart) return;
  const before = chart.signal("zoom");
  const zoom = Math.min(Math.max(before * factor, 1), 30);
  const pan = chart.signal("pan").map((offset) => (zoom === 1 ? 0 : (offset * zoom) / before));
  // Only a drawing that is zoomed in takes a finger's drag; otherwise the page scrolls.
  place.classList.toggle("zoomed", zoom > 1);
  await chart.signal("zoom", zoom).signal("pan", pan).runAsync();
}

async function startDrag(start) {
  wasDragged = false;
  const chart = await drawing.view;
  if (!chart || !place.classList.contains("zoomed")) return;
  const [left, top] = chart.signal("pan");
  place.onpointermove = (event) => {
    const [right, down] = [event.clientX - start.clientX, event.clientY - start.clientY];
    wasDragged ||= Math.hypot(right, down) > DRAG;
    if (wasDragged) chart.signal("pan", [left + right, top + down]).runAsync();
  };
}

function zoomWithWheel(event) {
  if (!event.ctrlKey && !event.metaKey) return; // the wheel alone scrolls the page; a pinch comes with Ctrl
  event.preventDefault();
  zoomBy(1.004 ** -Math.min(Math.max(event.deltaY, -100), 100));
}

export function startNetwork() {
  watch(["gene", "regulator", "around", "drawn", "weaker", "stimuli", "origin"], showNetwork);
  $("#whole").onclick = () => go("map", { around: "", gene: "", regulator: "", search: "" });
  $("#around").onclick = () => go("map", { around: "1" });
  $("#zoom-in").onclick = () => zoomBy(1.5);
  $("#zoom-out").onclick = () => zoomBy(1 / 1.5);
  place.addEventListener("wheel", zoomWithWheel, { passive: false });
  place.onpointerdown = startDrag;
  window.onpointerup = window.onpointercancel = () => (place.onpointermove = null);
}
