// The events of labelled sentences: the server's rows, and rows made here for corrected frames.

import { correctionsOf } from "./corrections.js";

export const ROLES = {
  ARG0: "ARG0, who does it", ARG1: "ARG1, whom or what", ARG2: "ARG2", ARG3: "ARG3", ARG4: "ARG4",
  "ARGM-TMP": "time", "ARGM-LOC": "location", "ARGM-MNR": "manner", "ARGM-CAU": "cause",
  "ARGM-PRP": "purpose", "ARGM-NEG": "negation", "ARGM-MOD": "modal", "ARGM-DIR": "direction",
  "ARGM-ADV": "circumstance",
};
const CELLS = ["time", "location", "manner", "cause", "purpose", "modal"];

// Offsets count code points, where a string's indices count UTF-16.
export const textOf = (sentence, start, end) =>
  Array.from(sentence.text).slice(sentence.offsets[start][0], sentence.offsets[end - 1][1]).join("");

// A light verb's row spans two frames, and is the noun's.
function predicateOf(sentence, row) {
  const inside = sentence.verbs.filter(({ index }) =>
    row.predicate_start <= sentence.offsets[index][0] && sentence.offsets[index][0] < row.predicate_end);
  return (inside.find((frame) => frame.sense === row.roleset) ?? inside[0]).index;
}

function correctedRow(sentence, frame, old = {}) {
  const word = sentence.words[frame.index];
  const [start, end] = sentence.offsets[frame.index];
  const row = {
    ...sentence.rows[0], id: sentence.document.id, sentence_index: sentence.index,
    sentence: sentence.text, predicate: word, lemma: word.toLowerCase(), roleset: null, pos: null,
    gloss: null, predicate_start: start, predicate_end: end,
    source_start: sentence.source[frame.index][0], source_end: sentence.source[frame.index][1],
    ...old, score: 1, happened: frame.happened,
  };
  const cells = {};
  for (const { role, start: first, end: last } of frame.arguments) {
    const name = /^ARG\d$/.test(role) ? role : ROLES[role] ?? role;
    (cells[name] ??= []).push(textOf(sentence, first, last));
  }
  row.negated = "negation" in cells;
  for (const name of ["ARG0", "ARG1", "ARG2", "ARG3", "ARG4", ...CELLS]) {
    row[name] = cells[name]?.join("; ") ?? null;
    delete cells[name];
    if (name.startsWith("ARG") && row[name] !== old[name]) {
      row[`${name}_short`] = row[`${name}_meaning`] = null;
    }
  }
  row.other = Object.entries(cells).map(([name, texts]) => `${name}: ${texts.join("; ")}`).join("; ");
  row.subject_role = row.ARG0 ? "ARG0" : old.subject_role === "ARG1" ? "ARG1" : null;
  return row;
}

export function eventsOf(sentence) {
  const rows = Object.fromEntries(sentence.rows.map((row) => [predicateOf(sentence, row), row]));
  const corrections = correctionsOf(sentence);
  for (const [index, frame] of Object.entries(corrections)) {
    rows[index] = frame && correctedRow(sentence, frame, rows[index]);
  }
  return Object.entries(rows).filter(([, row]) => row).map(([index, row]) =>
    ({ sentence, row, index: Number(index), isCorrected: index in corrections }));
}
