// An event's words, marked in the text of their document.

import { framesOf } from "./corrections.js";
import { button, byId, element, kindOf } from "./dom.js";

const CONTEXT = 350;

export function showInSource({ sentence, index, row }, edit) {
  const characters = (sentence.document.characters ??= Array.from(sentence.document.text));
  const slice = (start, end) => characters.slice(Math.max(0, start), end).join("");
  const frame = framesOf(sentence).find((found) => found.index === index);
  const pieces = [{ role: "V", start: index, end: index + 1 }, ...(frame?.arguments ?? [])];
  const [first, last] = [sentence.source[0][0], sentence.source.at(-1)[1]];

  const own = element("span", "own");
  let done = first;
  for (const { role, start, end } of pieces.sort((one, two) => one.start - two.start)) {
    const [from, to] = [sentence.source[start][0], sentence.source[end - 1][1]];
    const mark = element("mark", kindOf(role), slice(from, to));
    mark.title = role;
    own.append(slice(done, from), mark);
    done = to;
  }
  own.append(slice(done, last));

  const text = element("p", "text", slice(first - CONTEXT, first), own, slice(last, last + CONTEXT));
  text.dir = "auto";
  const place = sentence.document.id + (row.page ? `, page ${row.page}` : "");
  const actions = element("p", "controls", element("b", "", place),
    button("Correct", () => edit(sentence, index)), button("Add an event", () => edit(sentence)));
  byId("source").replaceChildren(actions, text);
  byId("source").hidden = false;
  text.scrollTop = own.offsetTop - text.offsetTop - 24;
}
