// A person's corrections, as the steps that they took. The browser keeps them.
//
// A step has `changes`, each to one event. A change has the `key` of its sentence, that sentence's
// `text` and `offsets`, the `index` of the event's word, and either `removed` or its new `cells`.
// `spans` has the first and the last word of each cell that was set by its words.

const STORED = "lsgn_srl corrected cells";
// An earlier release kept whole frames here. They can be downloaded, and change no row.
const EARLIER = "lsgn_srl corrections";

// What the browser refused to keep stays here, and is offered to it again with the next step.
let unsaved = [];
let undone = new Set();

function read(name) {
  try {
    return JSON.parse(localStorage.getItem(name) ?? "[]");
  } catch {
    return [];
  }
}

// They are read anew each time, since another tab may have changed them.
export const steps = () => [...read(STORED), ...unsaved].filter(({ id }) => !undone.has(id));

export const isUnsaved = (step) => unsaved.some(({ id }) => id === step.id);

function save() {
  try {
    localStorage.setItem(STORED, JSON.stringify(steps()));
    [unsaved, undone] = [[], new Set()];
  } catch {
    // The storage is full or forbidden. Each row says so, through `isUnsaved`.
  }
}

export function add(changes) {
  unsaved.push({ id: `${Date.now()} ${Math.random()}`, changes });
  save();
}

export function undo(step) {
  undone.add(step.id);
  save();
}

export function forget() {
  undone = new Set([...undone, ...steps().map(({ id }) => id)]);
  save();
  if (read(EARLIER).length) localStorage.removeItem(EARLIER);
}

// For each sentence's key and each event's index: all its changes as one, with the `last` step.
export function merged() {
  const bySentence = new Map();
  for (const step of steps()) {
    for (const change of step.changes) {
      const own = bySentence.get(change.key) ?? new Map();
      const earlier = own.get(change.index);
      const before = earlier?.removed ? null : earlier;
      own.set(change.index, {
        ...change,
        cells: { ...before?.cells, ...change.cells },
        spans: { ...before?.spans, ...change.spans },
        last: step,
        isUnsaved: earlier?.isUnsaved || isUnsaved(step),
      });
      bySentence.set(change.key, own);
    }
  }
  return bySentence;
}

const asLines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");

// For `lsgn-srl finetune`: rows as in a table of events, each with only its corrected cells.
export function asFile() {
  const changes = [...merged().values()].flatMap((own) => [...own.values()]);
  return asLines(
    changes.map(({ text, offsets, predicate, predicateStart, language, removed, cells, spans }) => {
      const placed = Object.entries(spans).filter(([, span]) => span);
      const starts = placed.map(([name, [first]]) => [`${name}_start`, offsets[first][0]]);
      const own = removed ? { removed } : { ...cells, ...Object.fromEntries(starts) };
      return { sentence: text, language, predicate, predicate_start: predicateStart, ...own };
    }),
  );
}

export function earlierFile() {
  return asLines(
    read(EARLIER).map(([key, frames]) => ({
      words: JSON.parse(key).words ?? JSON.parse(key),
      verbs: Object.values(frames).filter(Boolean),
      removed: Object.keys(frames).flatMap((index) => (frames[index] ? [] : [Number(index)])),
      partial: true,
    })),
  );
}

export const onChangeElsewhere = (action) =>
  addEventListener("storage", (event) => [STORED, null].includes(event.key) && action());

addEventListener("beforeunload", (event) => steps().some(isUnsaved) && event.preventDefault());
