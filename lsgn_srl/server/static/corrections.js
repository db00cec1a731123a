// A person's corrections. The browser keeps them, each with its document and its sentence.

const STORED = "lsgn_srl corrections";

// For each sentence: by the predicate's index, the right frame, or null where there is none. It is
// read anew each time, since another tab may have changed it.
const load = () => new Map(JSON.parse(localStorage.getItem(STORED) ?? "[]"));

const keyOf = ({ document: { id, digest }, index, words }) => JSON.stringify({ id, digest, index, words });

function store(key, change) {
  const all = load();
  const frames = change({ ...all.get(key) });
  if (Object.keys(frames).length) all.set(key, frames);
  else all.delete(key);
  localStorage.setItem(STORED, JSON.stringify([...all]));
}

// Gives a function from a sentence to its corrections, as they stand now.
export function current() {
  const all = load();
  return (sentence) => (all.size && all.get(keyOf(sentence))) || {};
}

export const correct = (sentence, changes) => store(keyOf(sentence), (frames) => ({ ...frames, ...changes }));

export const undo = (key, index) => store(key, ({ [index]: _, ...rest }) => rest);

export const forget = () => localStorage.removeItem(STORED);

// An earlier release kept them by the words alone. Those are listed and saved, and change no row.
function sentences() {
  return [...load()].map(([key, frames]) => {
    const place = JSON.parse(key);
    return { key, frames, ...(Array.isArray(place) ? { words: place } : place) };
  });
}

export const listed = () =>
  sentences().flatMap(({ frames, ...place }) => Object.entries(frames).map(([index, frame]) => ({ ...place, word: index, frame })));

// As JSON lines, for `lsgn-srl finetune`.
export function asFile() {
  return sentences().map(({ words, frames }) => JSON.stringify({
    words,
    verbs: Object.values(frames).filter(Boolean),
    removed: Object.keys(frames).filter((index) => !frames[index]).map(Number),
    partial: true,
  }) + "\n").join("");
}

export const onChangeElsewhere = (action) =>
  addEventListener("storage", (event) => [STORED, null].includes(event.key) && action());
