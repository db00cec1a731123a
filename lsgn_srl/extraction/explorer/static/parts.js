// What several views are made of. A `scene` is all that one drawing needs: see explorer.js.

import { button, element, figure, keyed, named, withAttributes } from "./dom.js";

const TITLES = {
  who: "Who", action: "Action", whom: "Whom", whom_else: "Whom else", stance: "Stance", actor: "Actor",
  according_to: "Source", who_kind: "Kind of who", whom_kind: "Kind of whom", id: "Document",
};
export const titleOf = (column) => (Object.hasOwn(TITLES, column) ? TITLES[column] : column.replace(":", ", by "));

export function link(state, className, ...children) {
  return withAttributes(element("a", className, children), { href: state.hash });
}

// Every number leads to the sentences that it counts.
export function number(state, count, label, text = figure(count)) {
  if (!count) return element("span", "none", "0");
  return withAttributes(link(state.with({ view: "sentences" }), "number", text), {
    "aria-label": `${figure(count)} sentences: ${label}`, "data-count": count,
  });
}

export function bar(share) {
  const node = element("span", "bar");
  node.style.width = `${Math.round(100 * share)}%`;
  return node;
}

// A list shows its first items, says how many more there are, and keeps its length over a redraw.
export function limited(scene, key, first) {
  const limit = scene.limits.get(key) ?? first;
  const more = (total) => total > limit && keyed(button(`Show more (${figure(total - limit)} left)`, () => {
    scene.limits.set(key, 4 * limit);
    scene.redraw();
  }, "quiet"), `more ${key}`);
  return { limit, more };
}

export function grid(headings, rows) {
  const head = element("tr", "", headings.map((text) => withAttributes(element("th", "", text), { scope: "col" })));
  const body = rows.map((cells) => element("tr", "", cells.map((cell) => element("td", "", cell))));
  return element("table", "", element("thead", "", head), element("tbody", "", body));
}

export const narrowedTo = (state, columns, values) =>
  columns.reduce((found, column, at) => found.narrowed(column, values[at]), state);

// A name leads to its actor's view, and an action to its events.
export function valueLink(state, column, value) {
  if (!value) return named(value);
  if (column === "action") return link(state.narrowed(column, value), "value", named(value));
  const others = state.choosing("who", []).choosing("whom", []);
  return link(others.choosing("actor", [value]).with({ view: "actor" }), "value", named(value));
}

// The commonest combinations of some columns, among the `rows` that `state` gives.
export function ranking(scene, key, state, rows, columns, first) {
  const { counts, namesOf } = scene.table.combinations(columns, rows);
  const { limit, more } = limited(scene, key, first);
  const best = counts.largest(limit);
  if (!best.length) return element("p", "note", "No events.");
  const lines = best.map(([combination, count]) => {
    const values = namesOf(combination);
    const cells = values.map((value, at) => valueLink(scene.state, columns[at], value));
    return [...cells, [number(narrowedTo(state, columns, values), count, values.join(" ")), bar(count / best[0][1])]];
  });
  return [grid([...columns.map(titleOf), "Events"], lines), more(counts.size)];
}
