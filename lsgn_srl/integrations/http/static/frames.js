// Each sentence with its frames, and what their roles mean.

import { framesOf } from "./corrections.js";
import { button, byId, drawInPages, element, kindOf } from "./dom.js";
import { textOf } from "./events.js";

function drawFrame(sentence, frame, edit) {
  const isVerb = (_, index) => frame.tags?.[index].endsWith("-V") ?? index === frame.index;
  const verb = { role: "V", text: sentence.words.filter(isVerb).join(" "), start: frame.index };
  const items = [verb, ...frame.arguments].sort((one, two) => one.start - two.start).map((piece) => {
    const caption = piece.meaning ? `${piece.role}: ${piece.meaning}` : piece.role;
    const text = piece.text ?? textOf(sentence, piece.start, piece.end);
    return element("li", kindOf(piece.role), element("small", "", caption), text);
  });
  const title = element("p", "", element("b", "", frame.sense ?? verb.text), " ",
    element("span", "note", frame.gloss ?? ""), " ",
    button("Correct", () => edit(sentence, frame.index), "quiet"));
  return element("div", "frame", title, element("ul", "", items));
}

export function drawFrames(sentences, edit) {
  byId("frames").replaceChildren();
  drawInPages(byId("frames"), sentences, (sentence) => {
    const node = element("div", "", element("h2", "", sentence.text),
      framesOf(sentence).map((frame) => drawFrame(sentence, frame, edit)),
      button("Add an event", () => edit(sentence), "quiet"));
    node.dir = "auto";
    return node;
  });
}
