// One box, which knows the actors and the actions. What it finds becomes a filter that stays on show.

import { element, figure, named, withAttributes } from "./dom.js";
import { link } from "./parts.js";
import { fold, largest } from "./table.js";

const EACH = 3;

// A value that is the text comes first, then those with a word that starts with it, by their counts.
function matching(scene, column, text) {
  const { names, keys } = scene.table.columns.get(column).values;
  const counts = scene.table.tally(column, scene.table.select([])());
  const rank = (key) => (key === text ? 2 ** 40 : ` ${key}`.includes(` ${text}`) ? 2 ** 20 : 1);
  const ranked = keys.map((key, value) => [value, key.includes(text) ? rank(key) * counts[value] : 0]);
  return largest(ranked, EACH).map(([value, score]) => ({ name: names[value], score }));
}

function suggestions(scene, typed) {
  const [{ state }, text] = [scene, fold(typed)];
  const adding = (column, name) =>
    (state.chosen(column).some((one) => fold(one) === fold(name)) ? state : state.toggling(column, name));
  const actors = new Map(["whom_else", "whom", "who"].flatMap((column) => matching(scene, column, text))
    .sort((one, two) => one.score - two.score).map((actor) => [fold(actor.name), actor]));
  const found = [
    ...matching(scene, "action", text).map(({ name, score }) => ({ name, score, ways: [["action", adding("action", name)]] })),
    ...[...actors.values()].map(({ name, score }) => ({ name, score, ways: [
      ["actor", state.choosing("actor", [name]).with({ view: scene.actorView })],
      ["as who", adding("who", name)],
      ["as whom", adding("whom", name)],
    ] })),
  ].sort((one, two) => two.score - one.score).slice(0, 2 * EACH);
  const holding = state.with({ filters: [...state.filters, { column: "sentence", operator: "~", values: [typed] }] });
  // Only sampled sentences could be searched, so their counts would not be exact.
  return scene.sampledAbove ? found : [...found, { name: typed, ways: [["in the sentence", holding]] }];
}

export function searchBox(currentScene) {
  const input = withAttributes(element("input"), {
    id: "search", type: "search", placeholder: "Search for an actor or an action",
    "aria-label": "Search for an actor or an action", autocomplete: "off",
  });
  const [list, said] = [element("ul", "suggestions"), withAttributes(element("span", "unseen"), { role: "status" })];
  const form = withAttributes(element("form", "search", input, said, list), { role: "search" });
  const close = () => {
    input.value = "";
    list.replaceChildren();
  };
  input.addEventListener("input", () => {
    const found = fold(input.value) ? suggestions(currentScene(), input.value.trim()) : [];
    said.textContent = found.length ? `${figure(found.length)} suggestions` : "";
    list.replaceChildren(...found.map(({ name, ways }) => element("li", "", element("b", "", named(name)),
      ways.map(([way, state]) => withAttributes(link(state, "", way), { "aria-label": `${name} ${way}` })))));
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    list.querySelector("a")?.click();
  });
  list.addEventListener("click", (event) => {
    if (!event.target.closest("a")) return;
    setTimeout(close);
    input.focus();
  });
  form.addEventListener("keydown", (press) => {
    const stops = [input, ...list.querySelectorAll("a")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[press.key];
    if (press.key === "Escape") close();
    if (!step && press.key !== "Escape") return;
    press.preventDefault();
    (step ? stops[stops.indexOf(press.target) + step] : input)?.focus();
  });
  return form;
}
