// What several views are made of. A `scene` is all that one drawing needs: see explorer.js.

import { STANCES, totalOf } from "./counts.js";
import { button, element, figure, keyed, named, separated, withAttributes } from "./dom.js";
import { NAMING } from "./table.js";

const TITLES = new Map(
  Object.entries({
    who: "Who",
    action: "Action",
    whom: "Whom",
    whom_else: "Whom else",
    what: "What",
    stance: "Stance",
    actor: "Actor",
    object: "Whom, or whom else",
    according_to: "Source",
    who_kind: "Kind of who",
    whom_kind: "Kind of whom",
    id: "Document",
  }),
);
export const titleOf = (column) => TITLES.get(column) ?? column.replace(":", ", by ");
export const NOT_HAPPENED = "Did not, or may not";

export function link(state, className, ...children) {
  return withAttributes(element("a", className, children), { href: state.hash });
}

// Every number leads to the sentences that it counts.
export function number(state, count, label, text = figure(count)) {
  if (!count) return element("span", "none", "0");
  return withAttributes(link(state.with({ view: "sentences" }), "number", text), {
    "aria-label": `${figure(count)} sentences: ${label}`,
    "data-count": count,
  });
}

const withStance = (state, operator) => state.adding("stance", operator, ["happened", ""]);
export const thatHappened = (state) => withStance(state, "=");
export const thatDidNot = (state) => withStance(state, "!=");

// `counts` has one number for each of `STANCES`.
export function happenedNumber(state, counts, label, text) {
  const own = counts[0] === totalOf(counts) ? state : thatHappened(state);
  return number(own, counts[0], `${label}, happened`, text);
}

// Such as "2 denied, 1 intended".
export function otherNumbers(state, counts, label) {
  const links = STANCES.flatMap((stance, kind) => {
    if (!kind || !counts[kind]) return [];
    const own =
      stance === "other"
        ? state.adding("stance", "!=", ["", ...STANCES.slice(0, -1)])
        : state.narrowed("stance", stance);
    return number(own, counts[kind], `${label}, ${stance}`, `${figure(counts[kind])} ${stance}`);
  });
  return element("span", "unreal", separated(links, ", "));
}

// The same where there is little room: those that happened, and then all others in brackets.
export function shortNumbers(state, all, happened, label) {
  const others = number(thatDidNot(state), all - happened, `${label}, ${NOT_HAPPENED}`);
  return element(
    "span",
    "numbers",
    happenedNumber(state, [happened, all - happened], label),
    all > happened && element("span", "unreal", " (", others, ")"),
  );
}

export const sumsText = (sums) =>
  sums.map(([currency, total]) => `${figure(total)} ${currency}`.trim()).join(" and ");

export function bar(share) {
  const node = element("span", "bar");
  node.style.width = `${Math.round(100 * share || 0)}%`;
  return node;
}

// A list shows its first items, says how many more there are, and keeps its length over a redraw.
export function limited(scene, key, first) {
  const limit = scene.limits.get(key) ?? first;
  const showMore = () => {
    scene.limits.set(key, 4 * limit);
    scene.redraw();
  };
  const more = (total) =>
    total > limit &&
    keyed(button(`Show more (${figure(total - limit)} left)`, showMore, "quiet"), `more ${key}`);
  return { limit, more };
}

// On a phone each line wraps as a phrase, and the cells after the first `words` get their heading.
export function grid(headings, rows, words) {
  const head = headings.map((text) => withAttributes(element("th", "", text), { scope: "col" }));
  const cellOf = (cell, at) =>
    at < words
      ? element("td", "word", cell)
      : withAttributes(element("td", "figures", cell), { "data-heading": head[at].textContent });
  const body = rows.map((cells) => element("tr", "", cells.map(cellOf)));
  const parts = [element("thead", "", element("tr", "", head)), element("tbody", "", body)];
  return element("table", "", parts);
}

export const narrowedTo = (state, columns, values) =>
  columns.reduce((found, column, at) => found.narrowed(column, values[at]), state);

// A name leads to its actor's view, and any other value to its events.
export function valueLink(state, column, value) {
  if (!value) return named(value);
  const next = NAMING.includes(column)
    ? state.about(value, "actor")
    : state.narrowed(column, value);
  return link(next, "value", named(value));
}
