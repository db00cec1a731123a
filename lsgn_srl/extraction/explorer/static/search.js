// One box, which knows the actors, the actions and the stances. What it finds becomes a filter.

import { element, figure, named, withAttributes } from "./dom.js";
import { link } from "./parts.js";
import { largest, NAMING } from "./table.js";
import { fold } from "./values.js";

const EACH = 3;

// The commonest values that have a word which starts with the text, or else that hold it anywhere.
function matching({ table }, columns, text, further = []) {
  const { names, keys } = table.values(columns[0]);
  const tallies = columns.map((column) => table.tally(column, table.select([])()));
  const sum = (kind, value) => tallies.reduce((total, tally) => total + tally[kind][value], 0);
  const weight = (key) => (` ${key}`.includes(` ${text}`) || further.includes(key) ? 2 ** 24 : 1);
  const scores = keys.map((key, value) =>
    key.includes(text) || further.includes(key) ? weight(key) * sum("all", value) : 0,
  );
  return largest(scores, EACH).map((value) => ({
    name: names[value],
    score: scores[value],
    all: sum("all", value),
    happened: sum("happened", value),
  }));
}

// The action of the first row whose own word is the text, as "deny" is of "denied".
function actionsSpelt({ table }, text) {
  const { folded, codes } = table.columns.get("predicate");
  const code = folded.indexOf(text);
  return code < 0 ? [] : [fold(table.cell("action", codes.indexOf(code)))];
}

function suggestions(scene, typed) {
  const [{ state }, text] = [scene, fold(typed)];
  const adding = (column, name) => {
    const isChosen = state.chosen(column).some((one) => fold(one) === fold(name));
    return (isChosen ? state : state.toggling(column, name)).with({ namedOnly: false });
  };
  const asFilter = (column, further) =>
    matching(scene, [column], text, further).map((found) => ({
      ...found,
      ways: [[column, adding(column, found.name)]],
    }));
  const actors = matching(scene, NAMING, text).map((found) => ({
    ...found,
    ways: [
      ["actor", state.about(found.name, scene.actorView)],
      ["as who", adding("who", found.name)],
      ["as whom", adding("object", found.name).with({ actionsOnly: false })],
    ],
  }));
  const found = [...asFilter("action", actionsSpelt(scene, text)), ...actors]
    .sort((one, two) => two.score - one.score)
    .concat(asFilter("stance").filter(({ name }) => name.startsWith(text)));
  // Only sampled sentences could be searched, so their counts would not be exact.
  if (scene.sampledAbove) return found;
  const holding = state.adding("sentence", "~", [typed]).with({ namedOnly: false });
  return [...found, { name: typed, ways: [["in the sentence", holding]] }];
}

function drawSuggestion({ name, all, happened, ways }) {
  const counts =
    all && `${figure(happened)} happened, ${figure(all - happened)} did not or may not`;
  const links = ways.map(([way, state]) =>
    withAttributes(link(state, "", way), { "aria-label": `${name} ${way}` }),
  );
  return element(
    "li",
    "",
    element("b", "", named(name)),
    links,
    counts && element("small", "note", counts),
  );
}

export function searchBox(currentScene) {
  const hint = "Search for an actor or an action";
  const input = withAttributes(element("input"), {
    id: "search",
    type: "search",
    placeholder: hint,
    "aria-label": hint,
    autocomplete: "off",
  });
  const list = element("ul", "suggestions");
  const said = withAttributes(element("span", "unseen"), { role: "status" });
  const form = withAttributes(element("form", "search", input, said, list), { role: "search" });
  const suggest = () => {
    const found = fold(input.value) ? suggestions(currentScene(), input.value.trim()) : [];
    said.textContent = found.length ? `${figure(found.length)} suggestions` : "";
    list.replaceChildren(...found.map(drawSuggestion));
  };
  const clear = () => {
    input.value = "";
    list.replaceChildren();
  };
  input.addEventListener("input", suggest);
  form.addEventListener("focusin", () => list.firstChild || suggest());
  form.addEventListener("focusout", ({ relatedTarget }) => {
    if (!form.contains(relatedTarget)) list.replaceChildren();
  });
  // Safari gives a link no focus, so a press on one would count as leaving the box.
  list.addEventListener("mousedown", (press) => press.preventDefault());
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    list.querySelector("a")?.click();
  });
  list.addEventListener("click", (event) => {
    if (!event.target.closest("a")) return;
    setTimeout(clear);
    input.focus();
  });
  form.addEventListener("keydown", (press) => {
    const stops = [input, ...list.querySelectorAll("a")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[press.key];
    if (!step && press.key !== "Escape") return;
    press.preventDefault();
    (step ? stops[stops.indexOf(press.target) + step] : input)?.focus();
    if (!step) clear();
  });
  return form;
}
