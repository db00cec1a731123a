// The events on show: the model's rows, with a person's cells laid over them.

import { merged } from "./corrections.js";

export const MARKED = ["action", "who", "whom"];

// Offsets count code points, where a string's indices count UTF-16.
export const textOf = ({ text, offsets }, [first, last]) =>
  Array.from(text).slice(offsets[first][0], offsets[last][1]).join("");

// A sentence is known by its document and its words, so its corrections outlast edits around it.
export function giveKeys(sentences) {
  const seen = new Map();
  for (const sentence of sentences) {
    const place = JSON.stringify([sentence.document.id, sentence.words]);
    seen.set(place, (seen.get(place) ?? 0) + 1);
    sentence.key = `${seen.get(place)} ${place}`;
  }
}

// An event at a word where the model found none.
export function blankEvent(sentence, index) {
  const [start, end] = sentence.offsets[index];
  const row = {
    id: sentence.document.id,
    sentence_index: sentence.index,
    sentence: sentence.text,
    predicate: textOf(sentence, [index, index]),
    predicate_start: start,
    predicate_end: end,
    source_start: sentence.source[index][0],
    source_end: sentence.source[index][1],
    page: sentence.pages[index],
    language: sentence.document.language,
    event_id: `added ${sentence.document.id} ${sentence.index} ${index}`,
  };
  return { index, row, sentence, marks: [start, end - start, 0, 0, 0, 0], meanings: {} };
}

// No cell is worked out again. Only `score` and `happened` follow, since a person is sure.
function corrected(event, correction) {
  const { cells, spans } = correction;
  const row = { ...event.row, ...cells, score: 1 };
  if ("stance" in cells) row.happened = cells.stance ? Number(cells.stance === "happened") : null;
  const marks = MARKED.flatMap((name, at) => {
    if (name in cells && !cells[name]) return [0, 0];
    if (!spans[name]) return event.marks.slice(2 * at, 2 * at + 2);
    const [first, last] = spans[name].map((word) => event.sentence.offsets[word]);
    return [first[0], last[1] - first[0]];
  });
  return { ...event, row, marks, correction };
}

function shownEvents(sentence, corrections = new Map()) {
  const events = new Map(sentence.events.map((event) => [event.index, { ...event, sentence }]));
  const gone = new Map();
  for (const [index, correction] of corrections) {
    const event = events.get(index) ?? blankEvent(sentence, index);
    if (correction.removed) {
      gone.set(event.row.event_id, event.row.parent_id ?? null);
      events.delete(index);
    } else events.set(index, corrected(event, correction));
  }
  const parentFor = (id) => (gone.has(id) ? parentFor(gone.get(id)) : id);
  return [...events.values()]
    .sort((one, two) => one.index - two.index)
    .map((event) =>
      gone.has(event.row.parent_id)
        ? { ...event, row: { ...event.row, parent_id: parentFor(event.row.parent_id) } }
        : event,
    );
}

// Sets each sentence's `shown`.
export function applyCorrections(sentences) {
  const corrections = merged();
  for (const sentence of sentences) {
    sentence.shown = shownEvents(sentence, corrections.get(sentence.key));
  }
}

// What a step records of one event.
export function changeOf({ sentence, index, row }, change) {
  const { key, text, offsets, document } = sentence;
  const { id, language } = document;
  const [predicate, predicateStart] = [row.predicate, row.predicate_start];
  return { key, id, language, text, offsets, index, predicate, predicateStart, ...change };
}

// The events that this one's doer reports: those within it, and those of a quotation that runs on.
export function reportedBy({ sentence, row }, sentences) {
  const parents = new Map(sentence.shown.map((one) => [one.row.event_id, one.row.parent_id]));
  const liesWithin = (id) => Boolean(id) && (id === row.event_id || liesWithin(parents.get(id)));
  const hasThisSpeaker = ({ speaker, row: { according_to: source } }) => {
    if (!source || source !== row.who || speaker?.[0] !== sentence.index) return false;
    const [start] = sentence.offsets[speaker[1]];
    return row.who_start <= start && start < row.who_end;
  };
  const within = sentence.shown.filter(
    (one) => hasThisSpeaker(one) && liesWithin(one.row.parent_id),
  );
  if (!within.length) return [];
  const others = sentences.filter((one) => one !== sentence && one.document === sentence.document);
  return [...within, ...others.flatMap((one) => one.shown.filter(hasThisSpeaker))];
}
