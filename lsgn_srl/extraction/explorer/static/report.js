// Opens the events that are packed into a report.

import { byId, element } from "./dom.js";
import { ACTIONS_THAT_HAPPENED, Explorer } from "./explorer.js";
import { State } from "./state.js";
import { Table } from "./table.js";

function bytesOf(base64) {
  if (Uint8Array.fromBase64) return Uint8Array.fromBase64(base64);
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

if (!globalThis.DecompressionStream || !Map.groupBy) {
  byId("explorer").textContent = "This browser is too old for the report. Open it in one from 2025 or later.";
  throw new Error("the browser is too old");
}
const packed = new Blob([bytesOf(byId("events").textContent)]).stream();
const { columns, weights, marks, ...settings } = await new Response(packed.pipeThrough(new DecompressionStream("gzip"))).json();
const table = new Table({ columns, weights, marks });
// Where no action is known to have happened, as in another language, it opens on those that may have.
const openings = [ACTIONS_THAT_HAPPENED, { actionsOnly: true }, {}].map((fields) => new State(fields));
const opening = openings.find((state) => table.select(state.conditions)().length) ?? openings.at(-1);
new Explorer(byId("explorer"), { ...settings, opening }).show(table);
byId("explorer").after(element("p", "note", "A model found these events, and it makes mistakes. Choose any number to read its sentences."));
