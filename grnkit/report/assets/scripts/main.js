// Start the page.

import { refresh, startAddress, watch } from "address.js";
import { startGeneLinks } from "choices.js";
import { startDrivers } from "drivers.js";
import { startEdges } from "edges.js";
import { $, $$, copyButton } from "elements.js";
import { draw } from "figures.js";
import { startFinder } from "finder.js";
import { startInspector } from "inspector.js";
import { startNetwork } from "network.js";
import { result } from "result.js";

const SETTLED = 200; // milliseconds after the last change of the window's size

const drawFixedFigures = () =>
  Promise.all($$("[data-figure]").map((place) => draw(place, result.figures[place.dataset.figure], place.dataset.figure)));

function methodsText() {
  const references = $$("#references li").map((item, at) => `[${at + 1}] ${item.textContent}`);
  return `${$("#paragraph").textContent}\n\n${references.join("\n")}`.trim();
}

// The menu has two rows on a narrow screen, and must not cover what the page scrolls to.
function leaveRoomForMenu() {
  document.documentElement.style.scrollPaddingTop = `${$("nav").offsetHeight + 8}px`;
}

function redrawOnResize() {
  let width = innerWidth;
  let waiting;
  window.onresize = () => {
    if (innerWidth === width) return; // a phone's height changes as it scrolls
    width = innerWidth;
    leaveRoomForMenu();
    clearTimeout(waiting);
    waiting = setTimeout(refresh, SETTLED);
  };
}

watch([], drawFixedFigures);
startDrivers();
startEdges();
startNetwork();
startInspector();
startFinder();
startGeneLinks();
$("#methods .controls").append(copyButton(methodsText));
leaveRoomForMenu();
redrawOnResize();
await startAddress();
document.body.dataset.ready = "true";
