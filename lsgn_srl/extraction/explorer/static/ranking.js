// The commonest combinations of some columns, with what happened apart from what did not.

import { totalOf } from "./counts.js";
import { element, keyed, note } from "./dom.js";
import {
  bar,
  grid,
  happenedNumber,
  limited,
  NOT_HAPPENED,
  narrowedTo,
  otherNumbers,
  sumsText,
  titleOf,
  valueLink,
} from "./parts.js";

// `rows` are those that `state` gives. A column that would be empty is left out.
export function ranking(scene, key, state, rows, columns, first) {
  const { table } = scene;
  const [counts, sumsOf] = [table.count(columns, rows), table.sums(columns, rows)];
  const { limit, more } = limited(scene, key, first);
  const lines = counts.first(limit).map((tuple) => {
    const values = table.namesOf(columns, tuple);
    const [own, label] = [narrowedTo(state, columns, values), values.join(" ")];
    return { values, own, label, stances: counts.byStance(tuple), sums: sumsText(sumsOf(tuple)) };
  });
  if (!lines.length) return note("No events.");
  const words = columns.flatMap((column, at) =>
    lines.some(({ values }) => values[at]) || columns.length === 1
      ? [[titleOf(column), ({ values }) => valueLink(scene.state, column, values[at])]]
      : [],
  );
  const most = lines[0].stances[0];
  const figures = [
    most > 0 && [
      "Happened",
      ({ own, stances, label }) => [happenedNumber(own, stances, label), bar(stances[0] / most)],
    ],
    lines.some(({ stances }) => totalOf(stances) > stances[0]) && [
      NOT_HAPPENED,
      ({ own, stances, label }) =>
        totalOf(stances) > stances[0] && otherNumbers(own, stances, label),
    ],
    lines.some(({ sums }) => sums) && ["Sum", ({ sums }) => sums || null],
  ];
  const shown = [...words, ...figures.filter(Boolean)];
  const cells = lines.map((line) => shown.map(([, draw]) => draw(line)));
  const headings = shown.map(([heading]) => heading);
  const list = element("div", "ranking", grid(headings, cells, words.length), more(counts.size));
  return keyed(list, `list ${key}`);
}
