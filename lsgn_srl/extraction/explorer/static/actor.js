// One actor: what they do, what is done to them, with whom, and over time.

import { element, named } from "./dom.js";
import { grid, limited, number, ranking, valueLink } from "./parts.js";
import { drawTime } from "./rates.js";
import { ACTORS, fold, largest } from "./table.js";

function partners(scene, actor) {
  const { table, state } = scene;
  const [counts, spellings] = [new Map(), new Map()];
  const columns = ACTORS.map((name) => table.columns.get(name));
  for (const row of scene.rows) {
    const own = [];
    for (const { codes, values: { ofCell, keys, names } } of columns) {
      for (const value of ofCell[codes[row]]) {
        const key = keys[value];
        if (!key || own.includes(key)) continue;
        own.push(key);
        if (!counts.has(key)) spellings.set(key, names[value]);
        counts.set(key, (counts.get(key) ?? 0) + table.weights[row]);
      }
    }
  }
  counts.delete(fold(actor));
  const { limit, more } = limited(scene, "partners", 10);
  const lines = largest(counts, limit).map(([key, count]) => {
    const name = spellings.get(key);
    return [valueLink(state, "actor", name), number(state.narrowed("actor", name), count, `with ${name}`)];
  });
  return lines.length ? [grid(["With", "Events"], lines), more(counts.size)] : element("p", "note", "No events.");
}

export function drawActor(scene) {
  const [actor] = scene.state.chosen("actor");
  const panel = (title, content) => element("section", "", element("h3", "", title), content);
  const as = (column, columns) => {
    const state = scene.state.narrowed(column, actor);
    return ranking(scene, `as ${column}`, state, scene.table.select(state.conditions)(), columns, 10);
  };
  return [element("h2", "", named(actor)), element("div", "panels",
    panel("What they do", as("who", ["action", "whom"])),
    panel("What is done to them", as("whom", ["who", "action"])),
    panel("With whom", partners(scene, actor)),
    scene.time && panel("Over time", drawTime(scene)))];
}
