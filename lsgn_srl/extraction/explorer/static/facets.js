// For each column, its values with the number of events that choosing one would give.

import { button, element, keyed, named, withAttributes } from "./dom.js";
import { limited, number, titleOf } from "./parts.js";
import { fold, largest, RENAMED } from "./table.js";

const FIRST = 8;
const collator = new Intl.Collator(undefined, { numeric: true });

function option({ state, go }, column, value, count, isChosen) {
  const box = keyed(withAttributes(element("input"), { type: "checkbox" }), `${column}=${fold(value)}`);
  box.checked = isChosen;
  box.addEventListener("change", () => go(state.toggling(column, value)));
  const counted = number(state.choosing(column, [value]), count, `${titleOf(column)} ${value}`);
  return element("li", "", element("label", "", box, named(value)), counted);
}

function grouper({ state, go }, column) {
  const name = withAttributes(element("input"), { "aria-label": "The group's name", size: 10, required: "" });
  name.value = state.chosen(column)[0];
  const form = element("form", "controls", name, element("button", "", "Group these"));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    go(state.grouping(column, name.value.trim()));
  });
  return form;
}

function facet(scene, column) {
  const { table, state } = scene;
  const { names, numbers } = table.columns.get(column).values;
  const chosen = state.chosen(column);
  if (!chosen.length && names.every((name) => !name)) return null;
  const counts = table.tally(column, scene.rowsBut(column));
  const { limit, more } = limited(scene, column, column === scene.time ? 30 : FIRST);
  const own = new Set(chosen.map((value) => numbers.get(fold(value))));
  let shown = largest(counts.entries(), limit).map(([value]) => value);
  if (column === scene.time) shown = shown.sort((one, two) => collator.compare(names[one], names[two]));
  const unlisted = chosen.filter((value) => !shown.includes(numbers.get(fold(value))));
  const items = [
    ...unlisted.map((value) => option(scene, column, value, counts[numbers.get(fold(value))] ?? 0, true)),
    ...shown.map((value) => option(scene, column, names[value], counts[value], own.has(value))),
  ];
  return withAttributes(element("fieldset", "facet",
    element("legend", "", titleOf(column)),
    element("ul", "", items),
    more(counts.reduce((sum, count) => sum + (count > 0), 0)),
    chosen.length > 0 && keyed(button("Clear", () => scene.go(state.choosing(column, [])), "quiet"), `clear ${column}`),
    chosen.length > 1 && RENAMED.includes(column) && grouper(scene, column)), { "data-column": column });
}

export function drawFacets(scene) {
  const columns = ["stance", ...scene.groups.map(({ name }) => name), "who", "action", "whom", "according_to", "who_kind", "whom_kind"];
  return columns.filter((column) => scene.table.columns.has(column)).map((column) => facet(scene, column));
}
