// The result that the page carries (see page/writing.py).
// A node is a place in result.names, and an edge a place in the columns of result.edges.

import { $ } from "elements.js";

export const result = JSON.parse($("#content").textContent);
export const { edges, names } = result;
export const labels = result.labels ?? names;
export const allEdges = edges.score.map((_, edge) => edge);
export const stimuli = new Set(result.stimuli);
export const unmeasured = new Set(result.unmeasured);

const places = (values) => new Map(values.map((value, place) => [value, place]));
export const nodeNamed = places(names);
export const targetPlace = places(result.targets);
const plotted = places(result.plotted);

// Indexed by sign + 1.
const EFFECTS = [
  { word: "represses", arrow: "⊣", sign: "-" },
  { word: "sign unknown", arrow: "→", sign: "" },
  { word: "activates", arrow: "→", sign: "+" },
];
export const effectOf = (edge) => EFFECTS[edges.sign[edge] + 1];

// The leading edges are the selected ones or, if the method only ranks, the best. They are listed first.
export const isLeading = (edge) => edge < edges.leading;
export const LEADING = result.selects ? "selected" : "top-ranked";

export const factAt = ({ values, words }, place) => (words ? words[values[place]] : values[place]);

// Return a function that gives an edge's fact of this name, which is undefined if the method has no such fact.
function edgeFact(name) {
  const fact = edges.facts.find((each) => each.name === name);
  return (edge) => fact && factAt(fact, edge);
}
export const isKnown = edgeFact("known");
export const isDirected = edgeFact("directed");
export const evidenceOf = edgeFact("evidence");

export const edgesOf = (node, end) => allEdges.filter((edge) => edges[end][edge] === node);

export const isCalled = (row) => row.fdr !== null && row.fdr <= result.calledFdr;

// The rows in which a regulator is a significant driver, the strongest first.
export const callsOf = (node) =>
  result.contrasts
    .filter((contrast) => !contrast.isOverview)
    .flatMap((contrast) => contrast.drivers?.rows.filter((row) => row.node === node && isCalled(row)) ?? [])
    .sort((a, b) => b.score - a.score);

// Order a gene's edges. After the leading ones come those to the targets that show it as a driver, and then
// those to its other targets.
export function tellingFirst(listed, node) {
  const telling = new Set(callsOf(node).flatMap((call) => call.targets));
  const rank = (edge) => {
    if (isLeading(edge)) return 0;
    if (!telling.size || edges.source[edge] !== node) return 3;
    return telling.has(edges.target[edge]) ? 1 : 2;
  };
  return listed.toSorted((a, b) => rank(a) - rank(b));
}

const searchable = names.map((name, node) => [name.toLowerCase(), labels[node].toLowerCase()]);

// Return the genes whose name or symbol is this text, and those that only hold it.
export function genesMatching(text) {
  const wanted = text.trim().toLowerCase();
  const found = { exact: [], partial: [] };
  searchable.forEach((spellings, node) => {
    if (spellings.includes(wanted)) found.exact.push(node);
    else if (spellings.some((spelling) => spelling.includes(wanted))) found.partial.push(node);
  });
  return found;
}

// Undo _packed of page/measurements.py.
function unpacked(packed) {
  const MISSING = 65535;
  const decode = (text, Type) => {
    const letters = atob(text);
    const bytes = new Uint8Array(letters.length);
    for (let at = 0; at < bytes.length; at++) bytes[at] = letters.charCodeAt(at);
    return new Type(bytes.buffer);
  };
  const codes = decode(packed.codes, Uint16Array);
  const low = decode(packed.low, Float32Array);
  const step = decode(packed.step, Float32Array);
  return (node, sample) => {
    const gene = plotted.get(node);
    const code = codes[gene * result.design.length + sample];
    return code === MISSING ? null : low[gene] + code * step[gene];
  };
}
export const isPlotted = (node) => plotted.has(node);
export const valueOf = unpacked(result.values);
export const fitOf = result.fit ? unpacked(result.fit) : () => null;
