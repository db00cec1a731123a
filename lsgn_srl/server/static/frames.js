// The view of frames: each event with all its roles, and what they mean.

import { button, element, keyed, withAttributes } from "./dom.js";
import { isNumbered, rolesOf } from "./fields.js";
import { limited } from "./parts.js";

function drawFrame(event, edit) {
  const { sentence, index, row } = event;
  const item = (kind, meaning, text) =>
    text && element("li", kind, element("small", "", meaning), text);
  const items = [
    item("verb", "Action", row.predicate),
    rolesOf(event).map(([role, meaning]) =>
      isNumbered(role)
        ? item("numbered", `${role}: ${meaning}`, row[role])
        : item("modifier", meaning, row[role]),
    ),
    item("modifier", "Modal", row.modal),
    item("modifier", "Other", row.other),
  ];
  const correct = keyed(
    button("Correct", () => edit(sentence, index), "quiet"),
    `correct ${row.event_id}`,
  );
  const name = element("b", "", row.roleset ?? row.predicate);
  const title = element("p", "", name, " ", element("span", "note", row.gloss), " ", correct);
  return element("div", "frame", title, element("ul", "", items));
}

// With no filter, a sentence without events is there too, so that one can be added.
export function drawFrames(scene, sentences, events, edit) {
  const passing = new Set(Array.from(scene.rows, (row) => events[row]));
  const framesOf = ({ shown }) => shown.filter((event) => passing.has(event));
  const shown = sentences.filter((one) => !scene.state.conditions.length || framesOf(one).length);
  const { limit, more } = limited(scene, "frames", 100);
  const drawn = shown.slice(0, limit).map((sentence, at) => {
    const frames = framesOf(sentence).map((event) => drawFrame(event, edit));
    const adding = keyed(
      button("Add an event", () => edit(sentence), "quiet"),
      `add ${at}`,
    );
    const node = element("div", "frames", element("h2", "", sentence.text), frames, adding);
    return withAttributes(node, { dir: "auto" });
  });
  return keyed(element("div", "", drawn, more(shown.length)), "list frames");
}
