// A person's corrections, kept in the browser by the words of their sentence.

const STORED = "lsgn_srl corrections";

// For each sentence: by the predicate's index, the right frame, or null where there is none.
const load = () => new Map(JSON.parse(localStorage.getItem(STORED) ?? "[]"));
const keyOf = (sentence) => JSON.stringify(sentence.words);
let corrections = load();

export const correctionsOf = (sentence) => corrections.get(keyOf(sentence)) ?? {};

export function correct(sentence, changes) {
  corrections = load(); // Another tab may have added some.
  corrections.set(keyOf(sentence), { ...correctionsOf(sentence), ...changes });
  localStorage.setItem(STORED, JSON.stringify([...corrections]));
}

export function forget() {
  localStorage.removeItem(STORED);
  corrections = load();
}

export const count = () =>
  [...corrections.values()].reduce((sum, frames) => sum + Object.keys(frames).length, 0);

// The model's frames that have an argument, with the corrections in their place.
export function framesOf(sentence) {
  const own = sentence.verbs.filter((frame) => frame.arguments.length);
  const frames = Object.fromEntries(own.map((frame) => [frame.index, frame]));
  return Object.values({ ...frames, ...correctionsOf(sentence) }).filter(Boolean);
}

// As JSON lines, for `lsgn-srl finetune`.
export function asFile() {
  return [...corrections].map(([words, frames]) => JSON.stringify({
    words: JSON.parse(words),
    verbs: Object.values(frames).filter(Boolean),
    removed: Object.keys(frames).filter((index) => !frames[index]).map(Number),
    partial: true,
  }) + "\n").join("");
}
