// The table of events: searching, sorting, and the same rows as CSV.

import { button, byId, drawInPages, element, plural } from "./dom.js";

const short = (row, role) => row[`${role}_short`] ?? row[role] ?? "";
const undergoes = (row) => row.subject_role === "ARG1";

function happened(row) {
  if (row.negated || (row.happened ?? 1) < 0.5) return "no";
  return row.happened === null || row.happened === undefined ? "" : "yes";
}

// The first four stay on a narrow screen.
const COLUMNS = {
  Who: (row) => short(row, undergoes(row) ? "ARG1" : "ARG0"),
  Action: (row) => (row.lemma ?? row.predicate).replaceAll("_", " "),
  Whom: (row) => short(row, undergoes(row) ? "ARG2" : "ARG1"),
  Happened: happened,
  When: (row) => row.time ?? "",
  Where: (row) => row.location ?? "",
};
const SEARCHED = ["predicate", "ARG0", "ARG1", "ARG2", "ARG3", "ARG4", "ARG2_short"];
const collator = new Intl.Collator(undefined, { numeric: true });
let sorting = { name: null, sign: 1 };

export function shownEvents(events) {
  const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const shown = events.filter(({ row }) => {
    const cells = [...Object.values(COLUMNS).map((cell) => cell(row)), ...SEARCHED.map((n) => row[n])];
    const text = cells.join("\n").toLowerCase();
    return words.every((word) => text.includes(word));
  });
  const cell = COLUMNS[sorting.name];
  if (!cell) return shown;
  // Empty cells go last in either direction.
  return shown.sort((one, two) => !cell(one.row) - !cell(two.row)
    || sorting.sign * collator.compare(cell(one.row), cell(two.row)));
}

function heading(name, redraw) {
  const isSorted = sorting.name === name;
  const node = element("th", "", button(name, () => {
    sorting = { name, sign: isSorted ? -sorting.sign : 1 };
    redraw();
    byId("rows").querySelector("[aria-sort] button").focus();
  }));
  if (isSorted) node.setAttribute("aria-sort", sorting.sign > 0 ? "ascending" : "descending");
  return node;
}

function drawRow(event, choose) {
  const cells = Object.values(COLUMNS).map((cell) => element("td", "", element("bdi", "", cell(event.row))));
  const node = element("tr", event.isCorrected ? "corrected" : "", cells);
  node.tabIndex = 0;
  node.addEventListener("focus", () => {
    node.parentNode.querySelector(".chosen")?.classList.remove("chosen");
    node.classList.add("chosen");
    choose.show(event);
  });
  node.addEventListener("dblclick", () => choose.edit(event));
  node.addEventListener("keydown", (press) => {
    const neighbour = { ArrowDown: node.nextSibling, ArrowUp: node.previousSibling }[press.key];
    if (press.target !== node || !(neighbour || press.key === "Enter")) return;
    press.preventDefault();
    if (neighbour) neighbour.focus();
    else choose.edit(event);
  });
  return node;
}

// `choose` has what to do to `show` an event, and to `edit` it.
export function drawTable(events, choose) {
  const shown = shownEvents(events);
  const headings = Object.keys(COLUMNS).map((name) => heading(name, () => drawTable(events, choose)));
  const body = element("tbody", "");
  const wrap = (more) => element("tr", "", element("td", "", more));
  drawInPages(body, shown, (event) => drawRow(event, choose), wrap);
  byId("rows").replaceChildren(element("table", "", element("thead", "", element("tr", "", headings)), body));
  byId("found").textContent = `${shown.length} of ${plural(events.length, "event")}`;
}

function csvCell(value) {
  if (typeof value === "boolean") return value ? "True" : "False";
  // An apostrophe keeps a spreadsheet from taking text for a formula.
  const text = typeof value === "string" ? value.replace(/^(?=\s*[=+\-@])/, "'") : String(value ?? "");
  return /[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

// The rows that the table shows, in its order, with every column of `extract`.
export function asCsv(events, columns) {
  const lines = [columns, ...shownEvents(events).map(({ row }) => columns.map((name) => row[name]))];
  // The byte-order mark tells Excel that this is UTF-8.
  return "\ufeff" + lines.map((cells) => cells.map(csvCell).join(",") + "\r\n").join("");
}
