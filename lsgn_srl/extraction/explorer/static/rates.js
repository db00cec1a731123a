// Groups side by side, as events in a thousand of each group's: over time, or two against each other.

import { totalOf } from "./counts.js";
import { choice, collator, element, figure, keyed, named, note } from "./dom.js";
import {
  bar,
  grid,
  happenedNumber,
  limited,
  NOT_HAPPENED,
  narrowedTo,
  number,
  otherNumbers,
  thatDidNot,
  titleOf,
  valueLink,
} from "./parts.js";
import { fold } from "./values.js";

const PER_THOUSAND =
  "A rate is of a thousand of all the events in the group's documents that pass your filters.";
const rateText = (rate) => (rate ? String(Number(rate.toPrecision(rate < 10 ? 2 : 3))) : "0");

// Each combination of these columns' values, with all its events in the documents that pass.
export function groupSizes({ totals, ofDocuments }, state, columns) {
  const filters = state.filters.filter(({ column }) => ofDocuments.includes(column));
  const counts = totals.count(columns, totals.select(filters)());
  return counts.first(counts.size, columns.length).map((tuple) => ({
    names: totals.namesOf(columns, tuple),
    size: totalOf(counts.byStance(tuple)),
  }));
}

export function drawTime(scene) {
  const { table, state, time } = scene;
  const [{ all, happened }, values] = [table.tally(time, scene.rows), table.values(time)];
  const periods = groupSizes(scene, state, [time])
    .map(({ names: [name], size }) => {
      const [count, total] = [happened, all].map((counts) => counts[values.numberOf(name)] ?? 0);
      return { name, size, counts: [count, total - count] };
    })
    .sort((one, two) => !one.name - !two.name || collator.compare(one.name, two.name));
  const highest = periods.reduce(
    (most, { counts, size }) => Math.max(most, ...counts.map((n) => n / size)),
    0,
  );
  const lines = periods.map(({ name, size, counts }) => {
    const own = state.narrowed(time, name);
    const numbers = [
      happenedNumber(own, counts, name),
      number(thatDidNot(own), counts[1], `${name}, ${NOT_HAPPENED}`),
    ];
    const rates = counts.map((count, at) => [
      element("span", "rate", rateText((1000 * count) / size)),
      " (",
      numbers[at],
      ")",
      bar(count / size / highest),
    ]);
    return [name ? named(name) : element("span", "none", "undated"), ...rates, figure(size)];
  });
  const headings = [titleOf(time), "Happened", NOT_HAPPENED, "All events"];
  const notes = note(`${PER_THOUSAND} The count is in brackets.`);
  return element("div", "course", grid(headings, lines, 1), notes);
}

function side(scene, column, { name, size }) {
  const state = scene.state.choosing(column, [name]);
  const counts = scene.table.count(scene.parts, scene.table.select(state.conditions)());
  return { name, size, state, counts };
}

function comparedLines(scene, sides, limit) {
  const tuples = new Map(
    sides.flatMap(({ counts }) => counts.first(limit)).map((t) => [t.join(), t]),
  );
  const lines = Array.from(tuples.values(), (tuple) => {
    const stances = sides.map(({ counts }) => counts.byStance(tuple));
    const highest = (count) => Math.max(...sides.map(({ size }, at) => count(stances[at]) / size));
    return { tuple, stances, happened: highest((own) => own[0]), all: highest(totalOf) };
  });
  lines.sort((one, two) => two.happened - one.happened || two.all - one.all);
  return lines.slice(0, limit).map(({ tuple, stances }) => {
    const values = scene.table.namesOf(scene.parts, tuple);
    const figures = sides.map(({ name, size, state }, at) => {
      const [own, label] = [narrowedTo(state, scene.parts, values), `${name} ${values.join(" ")}`];
      const share = stances[at][0] / size;
      return [
        element("span", "rate", rateText(1000 * share)),
        " (",
        happenedNumber(own, stances[at], label),
        ") ",
        otherNumbers(own, stances[at], label),
        bar(share / lines[0].happened),
      ];
    });
    const words = values.map((value, at) => valueLink(scene.state, scene.parts[at], value));
    return [...words, ...figures];
  });
}

export function drawComparison(scene) {
  const { state, go, groups } = scene;
  const usual = groups.find((name) => name !== scene.time) ?? groups[0];
  const column = groups.includes(state.compared[0]) ? state.compared[0] : usual;
  const known = groupSizes(scene, state.choosing(column, []), [column])
    .map(({ names: [name], size }) => ({ name, size }))
    .sort((one, two) => two.size - one.size);
  if (!known.length) return note("No events.");
  const pair = [1, 2].map((at) => {
    const wanted = known.find(({ name }) => fold(name) === fold(state.compared[at] ?? "\0"));
    return wanted ?? known[at - 1] ?? known[0];
  });
  const picker = (at) => {
    const options = known.map(({ name }) => [name, name || "(none)"]);
    const names = pair.map((group) => group.name);
    const pick = (name) => go(state.with({ compared: [column, ...names.with(at, name)] }));
    return keyed(choice(`Group ${at + 1}`, options, names[at], pick), `group ${at}`);
  };
  const sides = pair.map((group) => side(scene, column, group));
  const { limit, more } = limited(scene, "comparison", 25);
  const columns = groups.map((name) => [name, titleOf(name)]);
  const by = choice("Compare by", columns, column, (name) => go(state.with({ compared: [name] })));
  const headings = [...scene.parts.map(titleOf), ...pair.map(({ name }) => named(name))];
  const lines = grid(headings, comparedLines(scene, sides, limit), scene.parts.length);
  const longest = Math.max(...sides.map(({ counts }) => counts.size));
  return [
    element("p", "controls", keyed(by, "compare by"), picker(0), "against", picker(1)),
    keyed(element("div", "ranking", lines, more(longest)), "list comparison"),
    note(`${PER_THOUSAND} It is that of what happened, whose count is in brackets.`),
  ];
}
