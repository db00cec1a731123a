// The dialog in which an event's cells are corrected, or an event is added or removed.

import { add } from "./corrections.js";
import { byId, choice, collator, element, plural, withAttributes } from "./dom.js";
import { PLAIN, rolesOf } from "./fields.js";
import { blankEvent, changeOf, MARKED, reportedBy, textOf } from "./review.js";
import { NAMING } from "./table.js";
import { partsOf } from "./values.js";

// While the dialog is open: its `event`, the `inputs` and `spans` of its cells, and the `chosen` one.
let open = null;

const cellOf = (name) => open.inputs.get(name).value.trim() || null;
const isChanged = (name) => open.inputs.get(name).value.trim() !== open.before.get(name);

// The words of the sentence that a typed text is, if it has them just once.
function spanOf(text) {
  const { sentence } = open;
  const found = sentence.offsets.flatMap(([start], first) => {
    const last = sentence.offsets.findIndex(([, end]) => end === start + Array.from(text).length);
    const isIt =
      last >= first && textOf(sentence, [first, last]).toLowerCase() === text.toLowerCase();
    return isIt ? [[first, last]] : [];
  });
  return found.length === 1 ? found[0] : null;
}

function isMarked(name, word) {
  const span = open.spans.get(name);
  if (span) return span[0] <= word && word <= span[1];
  const at = MARKED.indexOf(name);
  if (at < 0 || !open.event || !cellOf(name)) return false;
  const [start, length] = open.event.marks.slice(2 * at, 2 * at + 2);
  const [offset] = open.sentence.offsets[word];
  return start <= offset && offset < start + length;
}

function redraw() {
  for (const [word, node] of [...byId("editor-words").children].entries()) {
    const kind = MARKED.find((name) => isMarked(name, word)) ?? "";
    node.className = isMarked(open.chosen, word) ? `${kind} picked` : kind;
  }
  for (const [name, input] of open.inputs) {
    input.closest(".field").classList.toggle("chosen", name === open.chosen);
  }
  byId("editor-reported").hidden = !(open.reported.length && isChanged("who"));
}

function set(name, text, span) {
  open.inputs.get(name).value = text;
  open.spans.set(name, span);
  redraw();
}

// A first click takes one word, and a second one all the words between the two.
function clickWord(word) {
  const anchor = open.anchor ?? word;
  const span = [Math.min(anchor, word), Math.max(anchor, word)];
  open.anchor = open.anchor === null ? word : null;
  const text = textOf(open.sentence, span);
  set(open.chosen, open.chosen === "action" ? text.toLowerCase() : text, span);
}

function actorPicker(name, title) {
  const options = [
    ["choose", "Choose…"],
    ["none", name === "according_to" ? "the writer" : "not known"],
    ...open.actors.entries(),
  ];
  const picker = choice(`Choose for ${title}`, options, "choose", (value) => {
    if (value === "choose") return;
    const actor = open.actors[value] ?? "";
    set(name, actor, actor ? spanOf(actor) : null);
  });
  picker.addEventListener("blur", () => {
    picker.value = "choose";
  });
  return picker;
}

function drawField([name, title]) {
  const input = withAttributes(element("input"), {
    id: `cell-${name}`,
    dir: "auto",
    autocomplete: "off",
  });
  input.value = open.event?.row[name] ?? "";
  input.addEventListener("input", () => set(name, input.value, spanOf(input.value.trim())));
  open.inputs.set(name, input);
  open.before.set(name, input.value.trim());
  const label = withAttributes(element("label", "", title), { for: input.id });
  const field = element(
    "p",
    "field",
    label,
    input,
    NAMING.includes(name) && actorPicker(name, title),
  );
  field.addEventListener("focusin", () => {
    Object.assign(open, { chosen: name, anchor: null });
    redraw();
  });
  return field;
}

function finish(changes) {
  byId("editor").close();
  if (changes.length) add(changes);
  open.done();
}

// The speaker's new name is also the source of what they report.
function followers() {
  if (!isChanged("who") || !byId("editor-follow").checked) return [];
  return open.reported.map((event) => {
    const span = event.sentence === open.sentence ? (open.spans.get("who") ?? null) : null;
    const change = { cells: { according_to: cellOf("who") }, spans: { according_to: span } };
    return changeOf(event, change);
  });
}

function faultOf(word) {
  if (!cellOf("action")) return "An event needs an action. Click its word in the sentence.";
  if (open.event) return "";
  if (word === undefined) return "Click the action's word in the sentence.";
  const isTaken = open.sentence.shown.some(({ index }) => index === word);
  return isTaken ? "That word is an event already. Correct it in its own row." : "";
}

function save(press) {
  press.preventDefault();
  const word = open.spans.get("action")?.[0];
  byId("editor-fault").textContent = faultOf(word);
  if (byId("editor-fault").textContent) return;
  const names = [...open.inputs.keys()].filter(isChanged);
  const cells = Object.fromEntries(names.map((name) => [name, cellOf(name)]));
  const spans = Object.fromEntries(names.map((name) => [name, open.spans.get(name) ?? null]));
  const stance = byId("editor-stance").value || null;
  if (stance !== (open.event?.row.stance ?? null)) cells.stance = stance;
  const event = open.event ?? blankEvent(open.sentence, word);
  finish(Object.keys(cells).length ? [changeOf(event, { cells, spans }), ...followers()] : []);
}

// The names in a document, and then all else that does or says something there.
function actorsOf(sentences) {
  const rows = sentences.flatMap(({ events, shown }) =>
    [...events, ...shown].map(({ row }) => row),
  );
  const cells = rows.flatMap((row) => [row.who, row.according_to, row.whom_kind && row.whom]);
  const isCommon = (name) => name === name.toLowerCase();
  return [...new Set(cells.flatMap(partsOf))]
    .filter(Boolean)
    .sort((one, two) => isCommon(one) - isCommon(two) || collator.compare(one, two));
}

// Without an `index`, the event is a new one.
export function edit(sentence, index, sentences, done) {
  const event = sentence.shown.find((one) => one.index === index);
  open = {
    sentence,
    event,
    done,
    inputs: new Map(),
    before: new Map(),
    spans: new Map(),
    anchor: null,
  };
  open.actors = actorsOf(sentences.filter(({ document }) => document === sentence.document));
  open.reported = event ? reportedBy(event, sentences) : [];
  const words = sentence.words.flatMap((_, word) => {
    const node = element("mark", "", textOf(sentence, [word, word]));
    node.addEventListener("click", () => clickWord(word));
    return [node, " "];
  });
  byId("editor-words").replaceChildren(...words);
  byId("editor-cells").replaceChildren(...Object.entries(PLAIN).map(drawField));
  byId("editor-roles").replaceChildren(...rolesOf(event ?? blankEvent(sentence, 0)).map(drawField));
  byId("editor-title").textContent = event ? "Correct the event" : "Add an event";
  byId("editor-stance").value = event ? (event.row.stance ?? "") : "happened";
  byId("editor-follow").checked = true;
  byId("editor-reported-count").textContent = plural(open.reported.length, "event");
  byId("editor-remove").hidden = !event;
  byId("editor-fault").textContent = "";
  byId("editor").showModal();
  open.chosen = event ? "who" : "action";
  open.inputs.get(open.chosen).focus();
  redraw();
}

byId("editor-save").addEventListener("click", save);
byId("editor-remove").addEventListener("click", () =>
  finish([changeOf(open.event, { removed: true })]),
);
byId("editor-close").addEventListener("click", () => byId("editor").close());
