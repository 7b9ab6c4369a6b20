// For the chosen contrast: the regulators that drive it, and the genes that respond.

import { view, watch } from "address.js";
import { geneLink, openGene } from "choices.js";
import { geneColumns } from "columns.js";
import { $, element } from "elements.js";
import { draw, undraw } from "figures.js";
import { isCalled, labels, names, result } from "result.js";
import { Table } from "table.js";
import { count, counted, written } from "words.js";

const LINKED_TARGETS = 4;
const { contrasts, calledFdr, timeUnit } = result;

export const directionOf = (row) =>
  element("span", { className: isCalled(row) ? row.direction : "quiet" }, row.direction === "up" ? "▲ up" : "▼ down");

function sharedColumns(contrast, rows) {
  const when = { title: timeUnit ? `When (${timeUnit})` : "When", name: "when", hint: "The time of the largest change" };
  return [
    { title: "Direction", isText: true, value: (row) => row.direction, cell: directionOf },
    { title: "FDR", hint: "False-discovery rate", value: (row) => row.fdr, cell: (row) => written(row.fdr ?? "not tested") },
    ...(rows.some((row) => row.when !== null) ? [{ ...when, value: (row) => row.when, cell: (row) => String(row.when ?? "") }] : []),
    { title: "Contrast", isText: true, value: (row) => row.contrast, onlyInFile: !contrast.isOverview },
  ];
}

function driverColumns(contrast, rows) {
  const [shown, ...inFile] = geneColumns("Regulator", (row) => row.node);
  const namesOf = (nodes) => nodes.map((node) => names[node]).join(",");
  const remark = (nodes, word, hint) => {
    const title = `${hint} ${nodes.map((node) => labels[node]).join(", ")}`;
    const others = nodes.length === 1 ? labels[nodes[0]] : `${nodes.length} others`;
    return nodes.length ? [element("small", { title }, ` ${word} ${others}`)] : [];
  };
  const withGroup = (row) => [
    shown.cell(row),
    ...remark(row.group, "or", "These data cannot tell it from"),
    ...remark(row.downstream_of, "downstream of", "Its own RNA changes, and it is a known target of"),
  ];
  const links = (row) => row.targets.slice(0, LINKED_TARGETS).flatMap((node) => [geneLink(node), " "]);
  return [
    { ...shown, cell: withGroup },
    ...inFile,
    { title: "Score", hint: "Larger is stronger", value: (row) => row.score },
    ...sharedColumns(contrast, rows),
    { title: "Targets that show it", name: "targets", isText: true, value: (row) => namesOf(row.targets), cell: links, onlyInFile: contrast.isOverview },
    { title: "Group", value: (row) => namesOf(row.group), onlyInFile: true },
    { title: "Downstream of", value: (row) => namesOf(row.downstream_of), onlyInFile: true },
    { title: "Sign from", value: (row) => row.sign_from, onlyInFile: true },
  ];
}

const responseColumns = (contrast, rows) => [
  ...geneColumns("Gene", (row) => row.node),
  { title: "Change", hint: "The largest change, in log2 unless the data came as logs of another base", value: (row) => row.change },
  ...sharedColumns(contrast, rows),
];

function tally({ called, rows }, noun, isOverview) {
  if (rows.length && rows.every((row) => row.fdr === null)) return "Without replicates, nothing can be tested; this is only a ranking.";
  const level = `${isOverview ? "in some contrast " : ""}at a false-discovery rate of ${Math.round(100 * calledFdr)}%`;
  if (!called) return `No ${noun} is significant ${level}; this is only a ranking.`;
  const cut = rows.length < called ? ` The best ${count(rows.length)} are listed.` : "";
  return `${counted(called, noun)} ${called === 1 ? "is" : "are"} significant ${level} (bold in the heat map).${cut}`;
}

function showPart(contrast, part, noun, columnsOf) {
  const [found, place] = [contrast[part], $(`[data-part=${part}]`)];
  if (!found || !place.checkVisibility()) return null;
  const name = `${part} ${contrast.name}`;
  place.querySelector(".tally").textContent = tally(found, noun, contrast.isOverview);
  const table = new Table(place.querySelector(".table"), columnsOf(contrast, found.rows), (row) => openGene(row.node));
  table.show(found.rows, name);
  const figure = place.querySelector("figure");
  const choose = (item) => item?.mark.marktype === "rect" && openGene(found.rows[item.datum.row].node);
  return found.spec ? draw(figure, found.spec, name, choose) : undraw(figure);
}

function showContrast() {
  const contrast = contrasts.find(({ name }) => name === view.contrast) ?? contrasts[0];
  if ($("#contrast")) $("#contrast").value = contrast.name;
  return Promise.all([
    showPart(contrast, "drivers", "regulator", driverColumns),
    showPart(contrast, "responses", "gene", responseColumns),
  ]);
}

export function startDrivers() {
  if (!contrasts.length) return;
  watch(["contrast"], showContrast);
  $("#responding")?.addEventListener("toggle", showContrast);
}
