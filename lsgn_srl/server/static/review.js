// The events on show: the model's, and in their place the server's rows for corrected frames.

import * as corrections from "./corrections.js";
import { rowsOf } from "./server.js";

export const kindOf = (role) => (role === "V" ? "verb" : /\d$/.test(role) ? "numbered" : "modifier");

// Offsets count code points, where a string's indices count UTF-16.
export const textOf = (sentence, start, end) =>
  Array.from(sentence.text).slice(sentence.offsets[start][0], sentence.offsets[end - 1][1]).join("");

async function correctedEvents(sentence, given, token) {
  const frames = Object.values(given).filter(Boolean);
  const own = new Map(sentence.events.map((event) => [event.index, event]));
  const made = frames.length ? await rowsOf(sentence, frames, token) : [];
  // A quotation's speaker can lie in another sentence, which the server has not been sent.
  for (const { row, index } of made) row.according_to ??= own.get(index)?.row.according_to ?? null;
  const kept = sentence.events.filter(({ index }) => !(index in given));
  return [...kept, ...made.map((event) => ({ ...event, isCorrected: true }))].sort((one, two) => one.index - two.index);
}

// Sets each sentence's `shown`.
export async function applyCorrections(sentences, token) {
  const correctionsOf = corrections.current();
  for (const sentence of sentences) {
    const given = correctionsOf(sentence);
    if (sentence.applied === JSON.stringify(given)) continue;
    const events = Object.keys(given).length ? await correctedEvents(sentence, given, token) : sentence.events;
    Object.assign(sentence, { shown: events.map((event) => ({ ...event, sentence })), applied: JSON.stringify(given) });
  }
}
