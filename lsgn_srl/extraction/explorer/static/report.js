// Opens the events that are packed into a report.

import { byId, element } from "./dom.js";
import { Explorer } from "./explorer.js";
import { State } from "./state.js";
import { Table } from "./table.js";

// With fewer events between named actors than this, it opens on all actions.
const ENOUGH_NAMED = 30;

function bytesOf(base64) {
  if (Uint8Array.fromBase64) return Uint8Array.fromBase64(base64);
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

if (!globalThis.DecompressionStream || !Map.groupBy) {
  byId("explorer").textContent =
    "This browser is too old for the report. Open it in one from 2025 or later.";
  throw new Error("the browser is too old");
}
const packed = new Blob([bytesOf(byId("events").textContent)]).stream();
const unpacked = packed.pipeThrough(new DecompressionStream("gzip"));
const { events, totals, related, ...settings } = await new Response(unpacked).json();
const table = new Table(events);
const rowsOf = (state) => table.select(state.conditions)().length;
const actions = new State({ actionsOnly: true });
const betweenNames = actions.with({ namedOnly: true });
const fallback = rowsOf(actions) ? actions : new State();
new Explorer(byId("explorer"), {
  ...settings,
  totals: new Table(totals),
  related: new Map(related),
  opening: rowsOf(betweenNames) >= ENOUGH_NAMED ? betweenNames : fallback,
}).show(table);
byId("explorer").after(
  element(
    "p",
    "note",
    "A model found these events, and it makes mistakes. Choose any number to read its sentences.",
  ),
);
