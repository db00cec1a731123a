// What stands above the views: the switches, the filters in force, and how many events pass.

import { totalOf } from "./counts.js";
import {
  button,
  checkbox,
  element,
  figure,
  keyed,
  named,
  note,
  plural,
  separated,
  withAttributes,
} from "./dom.js";
import { allAliases, commandOf, saveAliases, saveCounts, saveRows } from "./downloads.js";
import { drawMissed } from "./names.js";
import { happenedNumber, number, otherNumbers, sumsText, titleOf } from "./parts.js";

const OPERATORS = { "=": ":", "!=": " is not", "~": " has" };
const MOST_LISTED = 5;
const SWITCHES = {
  namedOnly: "Only events between two named actors",
  actionsOnly: "Only actions: hide “be”, “have”, nouns, and verbs with no doer (“it was stolen”)",
};

function spelled(values) {
  if (values.length > MOST_LISTED) return `one of ${figure(values.length)}`;
  return separated(values.map(named), " or ");
}

function chips({ state, go }) {
  const chip = (key, content, without) => {
    const node = button([content, " ×"], () => go(without()), "chip");
    return withAttributes(keyed(node, `chip ${key}`), { title: "Remove" });
  };
  const filters = state.filters.map(({ column, operator, values }, at) =>
    chip(at, [`${titleOf(column)}${OPERATORS[operator]} `, spelled(values)], () =>
      state.with({ filters: state.filters.toSpliced(at, 1) }),
    ),
  );
  const groups = [...Map.groupBy(state.aliases, ([, name, kind]) => `${kind} ${name}`)];
  if (groups.length > MOST_LISTED) {
    const text = `${figure(groups.length)} groups`;
    return [filters, chip("groups", text, () => state.ungrouping(state.aliases))];
  }
  const groupChip = ([key, own]) => {
    const text = [named(own[0][1]), " groups ", spelled(own.map(([alias]) => alias))];
    return chip(key, text, () => state.ungrouping(own));
  };
  return [filters, groups.map(groupChip)];
}

function switches({ state, go }) {
  return Object.entries(SWITCHES).map(([name, text]) => {
    const change = (isOn) => go(state.with({ [name]: isOn }));
    return element("label", "", checkbox(name, state[name], change, { role: "switch" }), " ", text);
  });
}

function found({ table, state, rows }) {
  const counts = table.weigh(rows);
  const all = [
    number(state, totalOf(counts), "all on show"),
    ` of ${plural(table.total, "event")}`,
  ];
  const sums = sumsText(table.sums([], rows)());
  return element(
    "p",
    "",
    withAttributes(element("b", "", all), { id: "found" }),
    ": ",
    happenedNumber(state, counts, "on show", `${figure(counts[0])} happened`),
    counts[0] ? "" : " happened",
    totalOf(counts) > counts[0] && ["; ", otherNumbers(state, counts, "on show")],
    ".",
    // A total of unrelated events would mean nothing.
    sums && state.filters.length > 0
      ? withAttributes(element("span", "", ` The sums of what happened come to ${sums}.`), {
          id: "sums",
        })
      : null,
  );
}

function downloads(scene) {
  const saving = (text, save, id) =>
    withAttributes(
      keyed(
        button(text, () => save(scene)),
        id,
      ),
      { id },
    );
  return element(
    "p",
    "controls",
    saving("Download events", saveRows, "download"),
    saving("Download counts", saveCounts, "download-counts"),
    allAliases(scene).length > 0 && saving("Download aliases.csv", saveAliases, "download-aliases"),
  );
}

export function drawSummary(scene) {
  const unread = (scene.state.unread ?? []).map((text) =>
    element("p", "error", `The filter ${text} cannot be applied here, and is left out.`),
  );
  const sampled = `There are more than ${figure(scene.sampledAbove)} events, so counts are exact and sentences are sampled.`;
  return [
    keyed(element("p", "controls", switches(scene), chips(scene)), "scope"),
    found(scene),
    drawMissed(scene),
    unread,
    scene.sampledAbove && note(sampled),
  ];
}

// The files and the commands that give what is on show.
export function drawSources(scene) {
  const command = (name) =>
    withAttributes(element("code", "command", commandOf(scene, name)), { id: `${name}-command` });
  return [downloads(scene), command("find"), command("count")];
}
