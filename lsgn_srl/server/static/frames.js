// The view of frames: each event with all its roles, and what they mean.

import { button, element, keyed, withAttributes } from "./dom.js";
import { limited } from "./parts.js";
import { kindOf, textOf } from "./review.js";

function drawFrame({ sentence, index, row, arguments: pieces }, edit) {
  const verb = { role: "V", text: row.predicate, start: index };
  const meanings = new Map(sentence.verbs.find((frame) => frame.index === index)?.arguments.map(({ role, meaning }) => [role, meaning]));
  const items = [verb, ...pieces].sort((one, two) => one.start - two.start).map(({ role, text, start, end }) => {
    const meaning = row[`${role}_meaning`] ?? meanings.get(role);
    return element("li", kindOf(role), element("small", "", meaning ? `${role}: ${meaning}` : role), text ?? textOf(sentence, start, end));
  });
  const title = element("p", "", element("b", "", row.roleset ?? row.predicate), " ", element("span", "note", row.gloss), " ",
    keyed(button("Correct", () => edit(sentence, index), "quiet"), `correct ${row.event_id}`));
  return element("div", "frame", title, element("ul", "", items));
}

// With no filter, a sentence without events is there too, so that one can be added.
export function drawFrames(scene, sentences, events, edit) {
  const passing = new Set(Array.from(scene.rows, (row) => events[row]));
  const shown = sentences.filter((one) => !scene.state.conditions.length || one.shown.some((event) => passing.has(event)));
  const { limit, more } = limited(scene, "frames", 100);
  return [shown.slice(0, limit).map((sentence, at) => withAttributes(element("div", "frames", element("h2", "", sentence.text),
    sentence.shown.filter((event) => passing.has(event)).map((event) => drawFrame(event, edit)),
    keyed(button("Add an event", () => edit(sentence), "quiet"), `add ${at}`)), { dir: "auto" })), more(shown.length)];
}
