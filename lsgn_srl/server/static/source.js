// What the page adds under an event: correcting it, and seeing its sentence in the document.

import { button, element, keyed, withAttributes } from "./dom.js";

const CONTEXT = 350;

function inDocument({ document, source }) {
  const characters = (document.characters ??= Array.from(document.text));
  const slice = (start, end) => characters.slice(Math.max(0, start), end).join("");
  const [first, last] = [source[0][0], source.at(-1)[1]];
  const own = element("b", "", slice(first, last));
  return withAttributes(element("p", "source", slice(first - CONTEXT, first), own, slice(last, last + CONTEXT)), { dir: "auto" });
}

export function eventControls({ sentence, index, row, isCorrected }, edit) {
  const place = element("div");
  const toggle = button("In the document", () => {
    place.replaceChildren(...(place.firstChild ? [] : [inDocument(sentence)]));
    toggle.ariaExpanded = Boolean(place.firstChild);
  }, "quiet");
  toggle.ariaExpanded = false;
  return [element("p", "controls",
    keyed(button("Correct", () => edit(sentence, index), "quiet"), `correct ${row.event_id}`),
    keyed(button("Add an event", () => edit(sentence), "quiet"), `add ${row.event_id}`),
    toggle, isCorrected && element("span", "corrected", "corrected")), place];
}
