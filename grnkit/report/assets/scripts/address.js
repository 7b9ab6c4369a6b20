// The view is kept in the address, as in #targets?gene=G46&around=1, so Back works and a link can be shared.
//
//   contrast              the contrast whose drivers are listed
//   gene                  the gene in the panel; with `regulator`, the target of the edge in the panel
//   around                draw only the gene's neighbours
//   drawn                 how many edges to draw
//   weaker, stimuli       include the edges that were not selected, and those from stimuli
//   origin                "new" or "known"
//   search                the text that filters the table of edges

import { $, $$, element } from "elements.js";

const watchers = [];
export let view = {};

function parsed(address) {
  const [section, query] = address.slice(1).split("?");
  return { section, keys: Object.fromEntries(new URLSearchParams(query)) };
}

function addressOf(section, keys) {
  const query = String(new URLSearchParams(Object.entries(keys).filter(([, value]) => value)));
  return `#${section}${query && "?"}${query}`;
}

// Call `show` now and whenever one of these keys changes.
export function watch(keys, show) {
  watchers.push({ keys, show, seen: null });
}

async function showView() {
  view = parsed(location.hash).keys;
  document.body.ariaBusy = "true";
  for (const control of $$("[data-key]")) {
    const value = view[control.dataset.key] ?? "";
    if (control.type === "checkbox") control.checked = Boolean(value);
    else if (control.value !== value) control.value = value;
  }
  const changed = watchers.filter((watcher) => {
    const before = watcher.seen;
    watcher.seen = JSON.stringify(watcher.keys.map((key) => view[key]));
    return watcher.seen !== before;
  });
  const shown = view;
  await Promise.all(changed.map(({ show }) => show()));
  if (shown === view) document.body.ariaBusy = "false";
}

function reveal(section) {
  if (section === "targets" && view.gene) {
    // On a narrow screen the panel lies below the drawing, where a choice would seem to do nothing.
    const isBelow = $("#inspector").offsetTop > $("#map").offsetTop;
    $(isBelow ? "#inspector" : "#explore").scrollIntoView({ block: isBelow ? "start" : "nearest" });
  } else {
    document.getElementById(section)?.scrollIntoView();
  }
}

// Change these keys, as a step that Back undoes, and scroll to the section.
export function go(section, changes) {
  history.pushState("ours", "", addressOf(section, { ...view, ...changes }));
  showView();
  reveal(section);
}

export const link = (section, changes, ...children) =>
  element("a", { href: `#${section}?${new URLSearchParams(changes)}` }, ...children);

function changeControl({ target: control }) {
  const value = control.type === "checkbox" ? control.checked && "1" : control.value;
  const address = addressOf(control.closest("section").id, { ...view, [control.dataset.key]: value });
  // Typing is one step, however many letters it takes.
  const step = control.type === "search" ? "typing" : "ours";
  history[step === "typing" && history.state === step ? "replaceState" : "pushState"](step, "", address);
  showView();
}

function followLink(event) {
  const address = event.target.closest("a[href^='#']")?.getAttribute("href");
  if (!address || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const { section, keys } = parsed(address);
  go(section, keys);
}

export async function startAddress() {
  for (const control of $$("[data-key]")) control.oninput = changeControl;
  document.addEventListener("click", followLink);
  window.onpopstate = () => {
    showView();
    // The browser restores the scroll position of our own steps, but not of an address that was typed.
    if (!history.state) reveal(parsed(location.hash).section);
  };
  await showView();
  reveal(parsed(location.hash).section);
}

// Draw everything again, as when the window has another width.
export function refresh() {
  for (const watcher of watchers) watcher.seen = null;
  return showView();
}
