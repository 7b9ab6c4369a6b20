// Columns that several tables share.

import { element } from "elements.js";
import { labels, names, result } from "result.js";

// The page shows a gene's symbol. The file has its name, as edges.tsv does, and the symbol beside it.
export function geneColumns(title, nodeOf) {
  const label = (row) => labels[nodeOf(row)];
  return [
    { title, isText: true, value: label, cell: (row) => element("b", {}, label(row)), onlyOnPage: true },
    { title, value: (row) => names[nodeOf(row)], onlyInFile: true },
    ...(result.labels ? [{ title: `${title} symbol`, value: label, onlyInFile: true }] : []),
  ];
}
