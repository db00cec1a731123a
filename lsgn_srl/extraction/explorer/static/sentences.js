// Each event in its sentence, with its who, its action and its whom marked.

import { totalOf } from "./counts.js";
import {
  choice,
  collator,
  element,
  figure,
  keyed,
  named,
  separated,
  withAttributes,
} from "./dom.js";
import { limited, titleOf } from "./parts.js";
import { PLACES } from "./table.js";

const MARKED = ["action", "who", "whom"];
const ORDERS = ["who", "action", "whom", "stance"];
const FACTS = ["who", "action", "whom", "whom_else", "what", "stance", "according_to"];

function marked(table, row) {
  // Marks count code points, where a string's indices count UTF-16.
  const characters = Array.from(table.cell("sentence", row) ?? "");
  const kinds = characters.map(() => "");
  for (const at of [2, 1, 0]) {
    const [start, length] = [table.marks[6 * row + 2 * at], table.marks[6 * row + 2 * at + 1]];
    kinds.fill(MARKED[at], start, start + length);
  }
  const runs = [];
  characters.forEach((character, at) => {
    if (at && kinds[at] === kinds[at - 1]) runs.at(-1)[1] += character;
    else runs.push([kinds[at], character]);
  });
  const parts = runs.map(([kind, text]) =>
    kind ? withAttributes(element("mark", kind, text), { title: kind }) : text,
  );
  return withAttributes(element("p", "sentence", parts), { dir: "auto" });
}

function card(scene, row) {
  const cell = (name) => scene.table.cell(name, row);
  const fact = (label, value, className = "") =>
    value
      ? element(
          "span",
          `fact ${className}`,
          element("small", "", `${label} `),
          named(String(value)),
        )
      : null;
  const isPlace = (name) => name.startsWith("whom") && cell(PLACES)?.includes(cell(name));
  const facts = [
    FACTS.filter((name) => !isPlace(name)).map((name) => fact(titleOf(name), cell(name), name)),
    fact("When", cell("time"), "when"),
    fact("Where", [cell("location"), cell(PLACES)].filter(Boolean).join("; "), "where"),
    fact("Sum", cell("money") && `${figure(Number(cell("money")))} ${cell("currency") ?? ""}`),
  ];
  const about = [
    ...scene.about.map(cell),
    cell("id"),
    cell("page") && `page ${cell("page")}`,
  ].filter(Boolean);
  const place = element(
    "p",
    "note place",
    separated(
      about.map((text) => named(String(text))),
      " · ",
    ),
  );
  const content = [marked(scene.table, row), element("p", "facts", facts), place];
  const item = element("li", "card", content, scene.decorate?.(row));
  return withAttributes(item, { "data-event": cell("event_id") });
}

// The rows on show, in their order. Empty cells go last.
export function orderedRows({ table, state, rows }) {
  if (!ORDERS.includes(state.order)) return rows;
  const { cells, codes } = table.columns.get(state.order);
  const ranks = new Uint32Array(cells.length);
  [...cells.keys()]
    .sort((one, two) => !cells[one] - !cells[two] || collator.compare(cells[one], cells[two]))
    .forEach((code, rank) => {
      ranks[code] = rank;
    });
  return rows.toSorted((one, two) => ranks[codes[one]] - ranks[codes[two]] || one - two);
}

export function drawSentences(scene) {
  const { table, state } = scene;
  const rows = scene.sampledAbove
    ? orderedRows(scene).filter((row) => table.cell("sentence", row))
    : orderedRows(scene);
  const { limit, more } = limited(scene, "sentences", 50);
  const orders = [["", "In the order of the text"], ...ORDERS.map((name) => [name, `By ${name}`])];
  const sampled = `${figure(rows.length)} sampled of ${figure(totalOf(table.weigh(scene.rows)))}. The command below gives them all.`;
  const reorder = (order) => scene.go(state.with({ order }));
  const picker = keyed(choice("Order", orders, state.order, reorder), "order");
  const cards = Array.from(rows.subarray(0, limit), (row) => card(scene, row));
  return [
    element("p", "controls", picker, scene.sampledAbove && element("span", "note", sampled)),
    !rows.length && element("p", "note", "No events."),
    keyed(element("div", "", element("ol", "cards", cards), more(rows.length)), "list sentences"),
  ];
}
