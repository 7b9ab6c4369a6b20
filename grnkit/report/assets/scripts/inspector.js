// The panel beside the network, which shows the chosen gene or edge.

import { link, watch } from "address.js";
import { chosenEdge, chosenGene, edgeLink, geneLink, searchFor } from "choices.js";
import { directionOf } from "drivers.js";
import { $, $$, element, quiet } from "elements.js";
import { draw, undraw } from "figures.js";
import {
  callsOf, edges, edgesOf, effectOf, evidenceOf, factAt, fitOf, isKnown, isLeading, isPlotted, labels, LEADING, names,
  result, targetPlace, tellingFirst, unmeasured, valueOf,
} from "result.js";
import { capital, count, EVIDENCE, MEANINGS, spaced, written } from "words.js";

const CHIPS = 8;
const heading = (...children) => element("h4", {}, ...children);
const aside = (text) => element("span", { className: "quiet" }, text);

// Pairs of a fact's name and its value, and a key to those that need one.
function facts(pairs) {
  const given = pairs.filter(([, value]) => value !== null && value !== undefined);
  const entry = ([name, value]) =>
    element("div", {}, element("dt", {}, spaced(name)), element("dd", {}, written(value)));
  const key = given
    .filter(([name]) => MEANINGS.has(name))
    .map(([name]) => element("li", {}, element("b", {}, `${capital(spaced(name))}. `), MEANINGS.get(name)));
  const explained = element("details", {}, element("summary", {}, "What these mean"), element("ul", {}, ...key));
  return [element("dl", { className: "facts" }, ...given.map(entry)), ...(key.length ? [explained] : [])];
}

function chip(edge, end) {
  const { word, sign } = effectOf(edge);
  const score = edges.score[edge];
  const made = edgeLink(
    edge,
    element("b", { className: word }, sign && `${sign.replace("-", "−")} `),
    `${labels[edges[end][edge]]} `,
    element("small", {}, score < 10 ? score.toPrecision(2) : written(score)),
  );
  return Object.assign(made, { className: isLeading(edge) ? "" : "rejected", title: `${word}; click for the evidence` });
}

// The edges that have this node at one `end`, and are of this `origin`: "new", "known", or "" for both.
function neighbours(title, node, end, origin) {
  const found = edgesOf(node, end).filter((edge) => !origin || (origin === "known") === isKnown(edge));
  const leading = found.filter(isLeading);
  // Known edges are worth seeing even where these data do not select them.
  const shown = origin === "known" ? tellingFirst(found, node) : leading;
  const inTable = (weaker, text) => link("edges", { search: searchFor(node, end), origin, weaker, stimuli: "1" }, text);
  const chips = shown.slice(0, CHIPS).map((edge) => chip(edge, end === "source" ? "target" : "source"));
  const all = shown.length > CHIPS ? `list all ${count(shown.length)}` : "list";
  if (shown.length) chips.push(inTable(shown === leading ? "" : "1", all));
  else chips.push(inTable("1", "list the weaker ones"));
  const tally = aside(` ${leading.length ? count(leading.length) : "none"} ${LEADING}`);
  return found.length ? [heading(title, tally), element("div", { className: "chips" }, ...chips)] : [];
}

function targetsOf(node) {
  if (isKnown(0) === undefined) return neighbours("Targets", node, "source", "");
  return [...neighbours("New targets", node, "source", "new"), ...neighbours("Known targets", node, "source", "known")];
}

function driverCalls(node) {
  return callsOf(node).slice(0, 3).map((call) =>
    element("p", {}, "A driver, ", directionOf(call), ": ", link("drivers", { contrast: call.contrast }, call.contrast),
      aside(` (FDR ${written(call.fdr)})`)));
}

function rule(node) {
  const { text, cuts } = result.rules?.[node] ?? {};
  if (!cuts) return [];
  const bounds = cuts.map((cut, level) => `${level} up to ${+cut.toPrecision(3)}`);
  const levels = cuts.length ? `${bounds.join(", ")}, and ${cuts.length} above; dashed in its time courses.` : "It has only one.";
  const parts = [heading(`Levels of ${labels[node]}`), quiet(levels)];
  if (text === null) return parts;
  const formula = element("pre", { className: "rule" }, text.replaceAll("; ", ";\n"));
  return [...parts, heading("Rule for its next level"), formula, $("#rule-key").content.cloneNode(true)];
}

// Fill a chart of charts/evidence.py with these nodes' measurements.
function plot(spec, name, target, regulator = target) {
  const place = $("#evidence");
  if (unmeasured.has(target)) return undraw(place, quiet("Its RNA was not measured. Only the prior names it."));
  if (!isPlotted(target) || !isPlotted(regulator)) {
    return undraw(place, quiet("These measurements were left out to keep the page small. grnkit.report.plot_gene draws them."));
  }
  const samples = result.design.map((row, sample) => ({
    ...row,
    value: valueOf(target, sample),
    fit: fitOf(target, sample),
    input: valueOf(regulator, sample),
  }));
  const cuts = (result.rules?.[target]?.cuts ?? []).map((cut) => ({ cut }));
  const roles = Object.entries({ target, regulator }).map(([role, node]) => ({ name: role, value: labels[node] }));
  return draw(place, { ...spec, params: [...spec.params, ...roles], datasets: { samples, cuts } }, name);
}

function showGene(node) {
  const isSuggested = $$("#next td:first-child a").some((each) => each.dataset.gene === names[node]);
  const place = targetPlace.get(node);
  $("#chosen").replaceChildren(
    element("h3", {}, labels[node], aside(labels[node] === names[node] ? "" : ` ${names[node]}`)),
    ...driverCalls(node),
    ...(isSuggested ? [element("p", {}, link("next", {}, "Perturbing it"), " is suggested as a next experiment.")] : []),
    ...targetsOf(node),
    ...neighbours("Regulators", node, "target", ""),
    ...rule(node),
    ...(place === undefined ? [] : facts(result.targetFacts.map((fact) => [fact.name, factAt(fact, place)]))),
  );
  return plot(result.geneSpec, labels[node], node);
}

function showEdge(edge) {
  const [source, target, { word, arrow }] = [edges.source[edge], edges.target[edge], effectOf(edge)];
  const reason = EVIDENCE.get(evidenceOf(edge));
  $("#chosen").replaceChildren(
    element("h3", {}, geneLink(source), element("span", { className: word }, ` ${arrow} `), geneLink(target)),
    ...(reason ? [element("p", {}, reason)] : []),
    ...facts([
      [result.meaning, edges.score[edge]],
      ["effect", word],
      ["selected", result.selects ? isLeading(edge) : null],
      ...edges.facts.map((fact) => [fact.name, factAt(fact, edge)]),
    ]),
    ...rule(target),
    ...(unmeasured.has(source) ? [quiet(`The RNA of ${labels[source]} was not measured, so only its target is drawn.`)] : []),
  );
  if (unmeasured.has(source)) return plot(result.geneSpec, labels[target], target);
  return plot(result.edgeSpec, `${labels[source]} → ${labels[target]}`, target, source);
}

export function startInspector() {
  watch(["gene", "regulator"], () => {
    const edge = chosenEdge();
    $("#inspector").scrollTop = 0;
    return edge === undefined ? showGene(chosenGene()) : showEdge(edge);
  });
}
