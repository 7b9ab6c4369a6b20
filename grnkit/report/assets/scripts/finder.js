// "Find a gene". Enter opens a gene only if the text can mean no other; otherwise the matches are listed.

import { geneLink, openGene } from "choices.js";
import { $, element } from "elements.js";
import { genesMatching, labels, names } from "result.js";
import { count } from "words.js";

const LISTED = 12;
const [form, input, list] = [$("#find"), $("#find input"), $("#matches")];

function listMatches() {
  const { exact, partial } = genesMatching(input.value);
  const found = [...exact, ...partial.sort((a, b) => labels[a].length - labels[b].length)];
  const item = (node) =>
    element("li", {}, geneLink(node), element("small", {}, labels[node] === names[node] ? "" : ` ${names[node]}`));
  const some = found.length > LISTED ? `; the first ${LISTED} are` : "";
  const tally = found.length > 1 ? `${count(found.length)} genes match${some}:` : found.length ? "1 gene matches:" : "No gene has this name.";
  list.replaceChildren(element("li", { className: "quiet" }, tally), ...found.slice(0, LISTED).map(item));
  list.hidden = !input.value.trim();
  return exact.length ? exact : partial;
}

export function startFinder() {
  input.oninput = input.onfocus = listMatches;
  form.onsubmit = (event) => {
    event.preventDefault();
    const found = listMatches();
    if (found.length !== 1) return;
    list.hidden = true;
    openGene(found[0]);
  };
  form.onkeydown = (event) => {
    if (event.key === "Escape") list.hidden = true;
  };
  document.body.addEventListener("click", (event) => (list.hidden ||= event.target !== input));
}
