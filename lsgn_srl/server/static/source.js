// What the page adds under an event: correcting it, and seeing its sentence in the document.

import { undo } from "./corrections.js";
import { button, element, keyed, withAttributes } from "./dom.js";

const CONTEXT = 350;
const UNSAVED =
  "The browser could not keep this correction. Download your corrections before you leave.";

function inDocument({ document, source }) {
  document.characters ??= Array.from(document.text);
  const { characters } = document;
  const slice = (start, end) => characters.slice(Math.max(0, start), end).join("");
  const [first, last] = [source[0][0], source.at(-1)[1]];
  const own = element("b", "", slice(first, last));
  return withAttributes(
    element("p", "source", slice(first - CONTEXT, first), own, slice(last, last + CONTEXT)),
    { dir: "auto" },
  );
}

export function eventControls({ sentence, index, row, correction }, edit, refresh) {
  const place = element("div");
  const toggle = button(
    "In the document",
    () => {
      place.replaceChildren(...(place.firstChild ? [] : [inDocument(sentence)]));
      toggle.ariaExpanded = Boolean(place.firstChild);
    },
    "quiet",
  );
  toggle.ariaExpanded = false;
  const control = (text, action) => keyed(button(text, action, "quiet"), `${text} ${row.event_id}`);
  const stepBack = () => {
    undo(correction.last);
    refresh();
  };
  const controls = element(
    "p",
    "controls",
    control("Correct", () => edit(sentence, index)),
    control("Add an event", () => edit(sentence)),
    toggle,
    correction && [element("span", "corrected", "corrected"), control("Undo", stepBack)],
  );
  const fault = withAttributes(element("p", "error", UNSAVED), { role: "alert" });
  return [keyed(controls, `controls ${row.event_id}`), correction?.isUnsaved && fault, place];
}
