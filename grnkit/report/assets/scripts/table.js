// A table that sorts, turns pages, and hands over all its rows. Only one page is ever in the document.
//
// A column has a `title` and a function `value` of a row. It may have: `isText`; `cell`, which gives what to
// show in place of the value; a `hint`; `onlyOnPage`; and `onlyInFile`.

import { button, copyButton, download, element } from "elements.js";
import { count, written } from "words.js";

const PAGE = 15;
const byName = new Intl.Collator("en", { numeric: true }).compare;
// As io/table_text.py: an apostrophe keeps a spreadsheet from running a name such as =1+1.
const FORMULA = /^('+[=+\-@]|(?![+-](\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$)[=+\-@].)/s;

function inFile(value) {
  if (typeof value !== "string") return String(value ?? "");
  const text = FORMULA.test(value) ? `'${value}` : value;
  return /[\t\r\n"]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function sorted(rows, column, direction) {
  const values = new Map(rows.map((row) => [row, column.value(row)]));
  // Names are compared once each, since a long table repeats them.
  const distinct = column.isText ? [...new Set(values.values())].sort(byName) : [];
  const ranks = new Map(distinct.map((text, rank) => [text, rank]));
  const keyed = rows.map((row) => [column.isText ? ranks.get(values.get(row)) : values.get(row), row]);
  const missingLast = ([a], [b]) => (a === null) - (b === null) || direction * (a - b);
  return keyed.sort(missingLast).map(([, row]) => row);
}

export class Table {
  #given = [];
  #rows = [];
  #page = 0;
  #order = null;
  #name = "";
  #whyEmpty = [];

  constructor(place, columns, open) {
    this.columns = columns.filter((column) => !column.onlyInFile);
    this.fileColumns = columns.filter((column) => !column.onlyOnPage);
    this.open = open;
    this.headings = this.columns.map((column) => this.#heading(column));
    this.body = element("tbody", { onkeydown: (event) => this.#press(event) });
    this.status = element("p", { className: "status", role: "status" });
    this.previous = Object.assign(button("‹", () => this.#turnTo(this.#page - 1)), { ariaLabel: "Previous page" });
    this.following = Object.assign(button("›", () => this.#turnTo(this.#page + 1)), { ariaLabel: "Next page" });
    const save = () => download(this.#text(), `${this.#name}.tsv`, "text/tab-separated-values");
    this.taking = element("span", {}, copyButton(() => this.#text()), " ", button("Download", save));
    const head = element("thead", {}, element("tr", {}, ...this.headings));
    place.replaceChildren(
      element("div", { className: "scroll" }, element("table", {}, head, this.body)),
      element("div", { className: "controls footer" }, this.status, this.previous, this.following, this.taking),
    );
  }

  // `name` is that of the file, and `whyEmpty` is shown if there are no rows.
  show(rows, name, whyEmpty = []) {
    [this.#given, this.#name, this.#whyEmpty] = [rows, name, whyEmpty];
    this.#rows = this.#order ? sorted(rows, this.#order.column, this.#order.direction) : rows;
    this.#turnTo(0);
  }

  #heading(column) {
    const sort = () => {
      const direction = column === this.#order?.column ? -this.#order.direction : column.isText ? 1 : -1;
      this.#order = { column, direction };
      for (const other of this.headings) other.ariaSort = null;
      heading.ariaSort = direction > 0 ? "ascending" : "descending";
      this.show(this.#given, this.#name, this.#whyEmpty);
    };
    const properties = { className: column.isText ? "" : "number", title: column.hint ?? "" };
    const heading = element("th", properties, button(column.title, sort));
    return heading;
  }

  #row(row) {
    const cell = ({ isText, value, cell }) =>
      element("td", { className: isText ? "" : "number" }, ...[cell ? cell(row) : written(value(row))].flat());
    const onclick = (event) => event.target.closest("a") || this.open(row);
    const made = element("tr", { onclick, tabIndex: -1 }, ...this.columns.map(cell));
    for (const inner of made.querySelectorAll("a")) inner.tabIndex = -1;
    return made;
  }

  #turnTo(page) {
    this.#page = page;
    const [start, total] = [page * PAGE, this.#rows.length];
    const end = Math.min(start + PAGE, total);
    this.body.replaceChildren(...this.#rows.slice(start, end).map((row) => this.#row(row)));
    if (total) this.body.firstChild.tabIndex = 0;
    this.status.replaceChildren(...(total ? [`${count(start + 1)}–${count(end)} of ${count(total)}`] : this.#whyEmpty));
    this.previous.disabled = page === 0;
    this.following.disabled = end === total;
    this.previous.hidden = this.following.hidden = total <= PAGE;
    this.taking.hidden = !total;
  }

  // The rows are one stop for Tab, and the arrow keys move among them.
  #press(event) {
    const row = event.target;
    if (event.key === "Enter") row.click();
    const next = { ArrowDown: row.nextSibling, ArrowUp: row.previousSibling }[event.key];
    if (!next || row.tagName !== "TR") return;
    event.preventDefault();
    [row.tabIndex, next.tabIndex] = [-1, 0];
    next.focus();
  }

  #text() {
    const heading = this.fileColumns.map(({ title, name }) => name ?? title.toLowerCase().replaceAll(" ", "_"));
    const lines = this.#rows.map((row) => this.fileColumns.map(({ value }) => value(row)));
    return [heading, ...lines].map((cells) => `${cells.map(inFile).join("\t")}\n`).join("");
  }
}
