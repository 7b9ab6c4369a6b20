// The table of edges, and the list of regulators.

import { link, view, watch } from "address.js";
import { openEdge, openGene, passesFilters } from "choices.js";
import { geneColumns } from "columns.js";
import { $, element } from "elements.js";
import { allEdges, edges, effectOf, factAt, genesMatching, isKnown, isLeading, LEADING, result, targetPlace } from "result.js";
import { Table } from "table.js";
import { capital, count, counted, MEANINGS, spaced } from "words.js";

const effectCell = (edge) => element("span", { className: effectOf(edge).word }, effectOf(edge).word);
const factColumn = (fact) => ({
  title: capital(spaced(fact.name)),
  hint: MEANINGS.get(fact.name),
  isText: typeof fact.words?.[0] === "string",
  value: (edge) => factAt(fact, edge),
});
const columns = [
  ...geneColumns("Regulator", (edge) => edges.source[edge]),
  ...geneColumns("Target", (edge) => edges.target[edge]),
  { title: capital(result.meaning), name: "score", hint: MEANINGS.get(result.meaning), value: (edge) => edges.score[edge] },
  { title: "Effect", isText: true, value: (edge) => effectOf(edge).word, cell: effectCell },
  ...(result.selects ? [{ title: "Selected", value: isLeading }] : []),
  ...edges.facts.map(factColumn),
];

// A whole name finds that gene alone, so that G1 does not bring G10. Anything else finds names that hold it.
function genesFor(text) {
  const { exact, partial } = genesMatching(text);
  return new Set(exact.length ? exact : partial);
}

// A search is a gene at either end, or REGULATOR > TARGET, of which one may be left empty.
function parsedSearch(text) {
  const whole = genesFor(text);
  const ends = text.split(/-?>|→/);
  if (ends.length !== 2 || whole.size) {
    const matches = (edge) => whole.has(edges.source[edge]) || whole.has(edges.target[edge]);
    return { matches, missing: whole.size ? null : text, isCandidate: true };
  }
  const [from, to] = ends.map(genesFor);
  return {
    matches: (edge) => from.has(edges.source[edge]) && to.has(edges.target[edge]),
    missing: from.size ? (to.size ? null : ends[1]) : ends[0],
    isCandidate: result.candidateRegulators.some((source) =>
      from.has(source) && to.values().some((target) => target !== source && targetPlace.has(target))),
  };
}

function whyNoEdges({ missing, isCandidate }, hidden) {
  if (missing !== null) return [`No gene has “${missing.trim()}” in its name.`];
  if (hidden) {
    const everything = link("edges", { weaker: "1", stimuli: "1", origin: "" }, `Show ${counted(hidden, "hidden edge")}`);
    return [view.weaker ? "The filters hide every match. " : `No ${LEADING} edge is listed. `, everything, "."];
  }
  if (!isCandidate) return ["This was no candidate: the run did not consider such an edge."];
  if (!result.edgesAreCut) return ["The data gave no support to such an edge: it scored 0."];
  return ["Such an edge ranks too low to be on this page, which holds only the best. The result folder has its score."];
}

function filterEdges(table) {
  const text = view.search ?? "";
  const search = parsedSearch(text);
  const found = allEdges.filter(search.matches);
  const rows = found.filter(passesFilters);
  const name = `edges ${text.replace(/^\s*>/, "to ").replace(/>\s*$/, "targets").replace(">", "to")}`.trim();
  table.show(rows, name, whyNoEdges(search, found.length));
  const hidden = found.length - rows.length;
  $("#hidden-edges").textContent = rows.length && hidden ? `The filters hide ${count(hidden)} more.` : "";
}

function listRegulators() {
  const number = (title, key) => ({ title, value: (row) => row[key], cell: (row) => count(row[key]) });
  const table = new Table(
    $("#regulators .table"),
    [
      ...geneColumns("Regulator", (row) => row.node),
      number("Targets", "targets"),
      ...(isKnown(0) === undefined ? [] : [number("New", "new")]),
    ],
    (row) => openGene(row.node),
  );
  table.show(result.regulators, "regulators", [`No gene has a ${LEADING} target.`]);
}

export function startEdges() {
  const table = new Table($("#edges .table"), columns, openEdge);
  watch(["search", "weaker", "stimuli", "origin"], () => filterEdges(table));
  const explained = columns.filter((column) => column.hint);
  $("#edge-key").append(...explained.map(({ title, hint }) => element("li", {}, element("b", {}, `${title}. `), hint)));
  $("#edge-key").parentElement.hidden = !explained.length;
  listRegulators();
}
