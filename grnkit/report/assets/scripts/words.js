// How numbers are written, and what the page's terms mean.

export const count = (number) => number.toLocaleString("en");
export const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
export const capital = (text) => text[0].toUpperCase() + text.slice(1);
export const spaced = (name) => name.replaceAll("_", " ");

export function written(value) {
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value !== "number") return value ?? "";
  if (Math.abs(value) >= 1000 || (Math.abs(value) > 1 && Number.isInteger(value))) return count(Math.round(value));
  return value && Math.abs(value) < 0.001 ? value.toExponential(1) : value.toPrecision(3);
}

// The facts that the built-in methods give of an edge or a target.
export const MEANINGS = new Map([
  ["probability", "The probability that the edge is real."],
  ["evidence", "What the edge chiefly rests on."],
  ["directed", "Whether the evidence tells which gene regulates the other."],
  ["correlation", "Whether the two genes' RNA rises together (+) or in opposition (-). This need not be the sign of the effect."],
  ["known", "Whether the prior lists this edge."],
  ["supported", "Whether these data favour a known edge when its target is hidden from the prior."],
  ["data_support", "The probability from these data alone, without the prior."],
  ["recurrence", "How often the edge was among the best in random halves of the data."],
  ["q_value", "The least false-discovery rate at which the edge would be selected."],
  ["in_rule", "Whether the target's rule reads this regulator."],
  ["in_gold_standard", "Whether the gold standard lists the edge. It says nothing of a pair that it does not cover."],
  ["decay", "The rate at which the gene's RNA decays, per unit of time."],
  ["explained", "The share of the gene's variance that the model accounts for."],
  ["trust", "How much of the kinetic model's evidence is left when genes with similar profiles compete."],
  ["draws", "The number of halves of the data behind each recurrence."],
  ["levels", "The number of levels into which the gene's values were cut."],
  ["consistency", "The share of the measured steps from one time to the next that the gene's rule explains."],
]);

export const EVIDENCE = new Map([
  ["perturbation", "The target changed when this regulator was perturbed or this stimulus given."],
  ["time lag", "The target's changes follow the regulator's in time."],
  ["co-expression", "The two genes vary together, which alone does not show that one regulates the other."],
  ["known targets", "The target behaves like the regulator's known targets."],
  ["prior", "The edge rests mainly on being listed in the prior."],
]);
