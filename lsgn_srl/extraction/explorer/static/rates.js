// Groups side by side, as events in a thousand of each group's: over time, or two against each other.

import { choice, element, figure, keyed, named } from "./dom.js";
import { bar, grid, limited, narrowedTo, number, titleOf, valueLink } from "./parts.js";
import { fold, largest } from "./table.js";

const collator = new Intl.Collator(undefined, { numeric: true });
const PER_THOUSAND = "A rate is of a thousand of all the group's events, whatever the filters.";
const rateText = (rate) => rate.toPrecision(rate < 100 ? 2 : 4).replace(/^(\d{3,})\.\d$/, "$1");

// By the folded value: its spelling, and its number of events.
function sizesOf(scene, column) {
  const found = new Map();
  for (const [cell, size] of scene.groups.find(({ name }) => name === column).sizes) {
    for (const name of new Set(String(cell ?? "").split("; "))) {
      found.set(fold(name), { name, size: size + (found.get(fold(name))?.size ?? 0) });
    }
  }
  return found;
}

export function drawTime(scene) {
  const { table, state, time } = scene;
  const [counts, { numbers }] = [table.tally(time, scene.rows), table.columns.get(time).values];
  const periods = [...sizesOf(scene, time)].map(([key, { name, size }]) => {
    const count = counts[numbers.get(key)] ?? 0;
    return { name, size, count, rate: (1000 * count) / size };
  }).sort((one, two) => !one.name - !two.name || collator.compare(one.name, two.name));
  const highest = Math.max(...periods.map(({ rate }) => rate)) || 1;
  const lines = periods.map(({ name, count, size, rate }) => [
    name ? named(name) : element("span", "none", "undated"),
    [number(state.narrowed(time, name), count, name), element("small", "note", ` of ${figure(size)}`)],
    [count ? rateText(rate) : "0", bar(rate / highest)],
  ]);
  return element("div", "course", grid([titleOf(time), "Events", "In a thousand"], lines), element("p", "note", PER_THOUSAND));
}

function side(scene, column, { name, size }) {
  const state = scene.state.choosing(column, [name]);
  const { counts, namesOf } = scene.table.combinations(scene.parts, scene.table.select(state.conditions)());
  return { name, size, state, counts, namesOf, rate: (key) => (1000 * counts.get(key)) / size };
}

export function drawComparison(scene) {
  const { state, go } = scene;
  const columns = scene.groups.map(({ name }) => name);
  const column = columns.includes(state.compared[0]) ? state.compared[0] : columns.find((name) => name !== scene.time) ?? columns[0];
  const sizes = sizesOf(scene, column);
  const known = [...sizes.values()].sort((one, two) => two.size - one.size);
  if (!known.length) return element("p", "note", "No events.");
  const pair = [1, 2].map((at) => sizes.get(fold(state.compared[at] ?? "\0")) ?? known[at - 1] ?? known[0]);
  const picker = (at) => keyed(choice(`Group ${at + 1}`, known.map(({ name }) => [name, name || "(none)"]), pair[at].name, (name) =>
    go(state.with({ compared: [column, ...pair.map((group) => group.name).with(at, name)] }))), `group ${at}`);
  const sides = pair.map((group) => side(scene, column, group));
  const { limit, more } = limited(scene, "comparison", 25);
  const keys = new Set(sides.flatMap(({ counts }) => counts.largest(limit).map(([key]) => key)));
  const best = largest(Array.from(keys, (key) => [key, Math.max(sides[0].rate(key), sides[1].rate(key))]), limit);
  const lines = best.map(([key]) => {
    const values = sides[0].namesOf(key);
    return [...values.map((value, at) => valueLink(state, scene.parts[at], value)), ...sides.map((one) => {
      const count = one.counts.get(key);
      const text = `${rateText(one.rate(key))} (${figure(count)})`;
      return [number(narrowedTo(one.state, scene.parts, values), count, `${one.name} ${values.join(" ")}`, text), bar(one.rate(key) / best[0][1])];
    })];
  });
  const by = choice("Compare by", columns.map((name) => [name, titleOf(name)]), column, (name) => go(state.with({ compared: [name] })));
  return [
    element("p", "controls", keyed(by, "compare by"), picker(0), "against", picker(1)),
    grid([...scene.parts.map(titleOf), ...pair.map(({ name }) => named(name))], lines),
    more(sides[0].counts.sizeWith(sides[1].counts)),
    element("p", "note", `${PER_THOUSAND} The count is in brackets.`),
  ];
}
