// The events on show as files, and as the commands that give the same.

import { totalOf } from "./counts.js";
import { saveCsv } from "./dom.js";
import { groupSizes } from "./rates.js";
import { orderedRows } from "./sentences.js";
import { filterText } from "./state.js";
import { fold } from "./values.js";

// Those that the events came with, renamed as the reader has since, and then the reader's own.
export function allAliases({ aliases, state }) {
  return ["actors", "actions"].flatMap((kind) => {
    const isOwn = ([, , renames]) => !renames || renames === kind;
    const [earlier, later] = [aliases.filter(isOwn), state.aliases.filter(isOwn)];
    const renamed = new Map(later.map(([alias, name]) => [fold(alias), name]));
    const known = new Set(earlier.map(([alias]) => fold(alias)));
    return [
      ...earlier.map(([alias, name]) => [alias, renamed.get(fold(name)) ?? name, kind]),
      ...later.filter(([alias]) => !known.has(fold(alias))).map(([a, name]) => [a, name, kind]),
    ];
  });
}

export const saveAliases = (scene) =>
  saveCsv("aliases.csv", [["alias", "name", "renames"], ...allAliases(scene)]);

export function saveRows(scene) {
  const { table, sampledAbove } = scene;
  const names = [...table.columns.keys()].filter((name) => !name.startsWith("\0"));
  const lines = Array.from(orderedRows(scene), (row) => [
    ...names.map((name) => table.cell(name, row)),
    ...(sampledAbove ? [table.weights[row]] : []),
  ]);
  saveCsv("events.csv", [sampledAbove ? [...names, "events"] : names, ...lines]);
}

// The table that `lsgn-srl count` writes, by all of the report's groups.
export function saveCounts(scene) {
  const { table, groups, parts } = scene;
  const keyOf = (names) => JSON.stringify(names.map(fold));
  const sizes = groupSizes(scene, scene.state, groups);
  const sizeOf = new Map(sizes.map(({ names, size }) => [keyOf(names), size]));
  const columns = [...groups, ...parts];
  const counts = table.count(columns, scene.rows);
  const lines = counts.first(counts.size, groups.length).map((tuple) => {
    const [names, stances] = [table.namesOf(columns, tuple), counts.byStance(tuple)];
    const rate = (1000 * stances[0]) / sizeOf.get(keyOf(names.slice(0, groups.length)));
    return [...names, stances[0], totalOf(stances) - stances[0], Number(rate.toFixed(3))];
  });
  const headings = columns.map((name) => name.replace(/:(year|month|decade)$/, "_$1"));
  saveCsv("counts.csv", [[...headings, "count", "not_happened", "per_thousand"], ...lines]);
}

const shellWord = (word) =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

// `name` is that of the command: find or count.
export function commandOf(scene, name) {
  const { state, tables } = scene;
  const options = (flag, values) => values.flatMap((value) => [flag, value]);
  const words = ["lsgn-srl", name, ...tables, ...options("--where", state.written.map(filterText))];
  if (state.actionsOnly && !tables.includes("--actions-only")) words.push("--actions-only");
  if (allAliases(scene).length) words.push("--aliases", "aliases.csv");
  if (name === "count")
    words.push(...options("--by", scene.groups), ...options("--of", scene.parts));
  return words.map(shellWord).join(" ");
}
