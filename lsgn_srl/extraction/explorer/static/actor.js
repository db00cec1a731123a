// One actor: what they did, what was done to them, what they said, and what is said of them.

import { element, named } from "./dom.js";
import { thatDidNot, thatHappened } from "./parts.js";
import { ranking } from "./ranking.js";
import { drawTime } from "./rates.js";

const FIRST = 10;

export function drawActor(scene) {
  const { table } = scene;
  const [actor] = scene.state.chosen("actor");
  const section = (title, ...content) => element("section", "", element("h3", "", title), content);
  const panel = (title, state, columns) => {
    const rows = table.select(state.conditions)();
    return section(title, ranking(scene, title, state, rows, columns, FIRST));
  };
  const anyone = scene.state.choosing("actor", []);
  const [asDoer, asObject] = ["who", "object"].map((column) => anyone.narrowed(column, actor));
  const byOthers = scene.state.adding("according_to", "!=", ["", actor]);
  const deed = ["action", "whom", "what"];
  const panels = [
    panel("What they did", thatHappened(asDoer), [...deed, "according_to"]),
    panel("What they did not do, or may not have", thatDidNot(asDoer), [...deed, "according_to"]),
    panel("What was done to them", asObject, ["who", ...deed]),
    panel("What they said", anyone.narrowed("according_to", actor), ["who", ...deed]),
    panel("What is said of them, and by whom", byOthers, ["according_to", "who", ...deed]),
    scene.time && section("Over time", drawTime(scene)),
  ];
  return [element("h2", "", named(actor)), element("div", "panels", panels)];
}
