// The chosen gene or edge, and the steps that choose another.

import { go, link, view } from "address.js";
import { callsOf, edges, edgesOf, isKnown, isLeading, labels, names, nodeNamed, result, stimuli } from "result.js";

// Until the reader chooses, the panel shows the first driver, or else the regulator with most targets.
function firstGene() {
  const { drivers, responses } = result.contrasts[0] ?? {};
  const first = (drivers?.called ? drivers.rows[0] : result.regulators[0]) ?? responses?.rows[0];
  return first?.node ?? result.targets[0];
}
export const chosenGene = () => nodeNamed.get(view.gene) ?? firstGene();

export function chosenEdge() {
  const [source, target] = [nodeNamed.get(view.regulator), nodeNamed.get(view.gene)];
  return source === undefined ? undefined : edgesOf(source, "source").find((edge) => edges.target[edge] === target);
}

// Whether the reader's filters let an edge through. A stimulus that was chosen shows its edges anyway.
export function passesFilters(edge) {
  const source = edges.source[edge];
  if (!view.weaker && !isLeading(edge)) return false;
  if (!view.stimuli && stimuli.has(source) && names[source] !== view.gene) return false;
  return !view.origin || (view.origin === "known") === Boolean(isKnown(edge));
}

// A name that several genes share would list the edges of them all.
const searchName = (node) => (labels.indexOf(labels[node]) === labels.lastIndexOf(labels[node]) ? labels : names)[node];
export const searchFor = (node, end) => (end === "source" ? `${searchName(node)} >` : `> ${searchName(node)}`);

const geneKeys = (node) => ({ gene: names[node], regulator: "" });
const edgeKeys = (edge) => ({ gene: names[edges.target[edge]], regulator: names[edges.source[edge]] });

export function hasOnlyKnownTargets(node) {
  const leaving = edgesOf(node, "source");
  return leaving.some(isKnown) && !leaving.some(isLeading);
}

// The table follows the gene: it lists the gene's targets or, if it has none, all its edges.
export function openGene(node, more = { around: "1" }) {
  // Data that can name a driver often cannot select its edges, and then its known targets are the answer.
  const showsKnown = hasOnlyKnownTargets(node) && (callsOf(node).length || !result.regulators.length);
  const regulates = showsKnown || edgesOf(node, "source").some(isLeading);
  const search = regulates ? searchFor(node, "source") : searchName(node);
  go("targets", { ...geneKeys(node), search, ...more, ...(showsKnown ? { weaker: "1", origin: "known" } : {}) });
}

export const openEdge = (edge) => go("targets", edgeKeys(edge));
export const edgeLink = (edge, ...children) => link("targets", edgeKeys(edge), ...children);

export function geneLink(node) {
  const made = link("targets", { ...geneKeys(node), around: "1" }, labels[node]);
  made.dataset.gene = names[node];
  return made;
}

// Links to genes, from here or from the template, take the same step as a row of a table.
export function startGeneLinks() {
  document.body.addEventListener("click", (event) => {
    const name = event.target.closest("a[data-gene]")?.dataset.gene;
    if (name === undefined || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    event.stopPropagation();
    openGene(nodeNamed.get(name));
  });
}
