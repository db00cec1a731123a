// For each column, its values with the number of events that choosing one would give.

import { button, checkbox, collator, element, keyed, named, note, withAttributes } from "./dom.js";
import { limited, number, shortNumbers, titleOf } from "./parts.js";
import { kindOf } from "./state.js";
import { largest } from "./table.js";
import { fold } from "./values.js";

const [FIRST, FIRST_PERIODS] = [8, 30];
const COLUMNS = ["who", "action", "whom", "according_to", "who_kind", "whom_kind"];

function option({ state, go }, column, value, { all, happened }) {
  const isChosen = state.chosen(column).some((one) => fold(one) === fold(value));
  const toggle = () => go(state.toggling(column, value));
  const box = checkbox(`${column}=${fold(value)}`, isChosen, toggle);
  const [own, label] = [state.choosing(column, [value]), `${titleOf(column)} ${value}`];
  const counted =
    column === "stance" ? number(own, all, label) : shortNumbers(own, all, happened, label);
  return element("li", "", element("label", "", box, named(value)), counted);
}

function grouper({ state, go }, column) {
  const attributes = {
    "aria-label": "The group's name",
    size: 10,
    required: "",
    pattern: ".*\\S.*",
  };
  const name = withAttributes(element("input"), attributes);
  name.value = state.chosen(column)[0];
  const form = element("form", "controls", name, element("button", "", "Group these"));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const pairs = state.chosen(column).map((value) => [value, name.value.trim()]);
    go(state.grouping(kindOf(column), pairs));
  });
  return form;
}

function facet(scene, column) {
  const { table, state } = scene;
  const [values, chosen] = [table.values(column), state.chosen(column)];
  if (!chosen.length && !table.columns.get(column).cells.some(Boolean)) return null;
  const { all, happened } = table.tally(column, scene.rowsBut(column));
  const { limit, more } = limited(scene, column, column === scene.time ? FIRST_PERIODS : FIRST);
  const shown = largest(all, limit).map((value) => values.names[value]);
  if (column === scene.time) shown.sort(collator.compare);
  const unlisted = chosen.filter((value) => !shown.some((one) => fold(one) === fold(value)));
  const items = [...unlisted, ...shown].map((value) => {
    const at = values.numberOf(value);
    return option(scene, column, value, { all: all[at] ?? 0, happened: happened[at] ?? 0 });
  });
  const clear = button("Clear", () => scene.go(state.choosing(column, [])), "quiet");
  const fieldset = element(
    "fieldset",
    "facet",
    element("legend", "", titleOf(column)),
    element("ul", "", items),
    more(all.reduce((sum, count) => sum + (count > 0), 0)),
    chosen.length > 0 && keyed(clear, `clear ${column}`),
    chosen.length > 1 && kindOf(column) && grouper(scene, column),
  );
  return withAttributes(keyed(fieldset, `facet ${column}`), { "data-column": column });
}

export function drawFacets(scene) {
  return [
    note("Events that happened, and in brackets those that did not or may not."),
    ["stance", ...scene.groups, ...COLUMNS].map((column) => facet(scene, column)),
  ];
}
