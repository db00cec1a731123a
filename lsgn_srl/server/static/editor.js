// The dialog in which a frame is corrected, added or removed.

import { correct, current } from "./corrections.js";
import { button, byId, choice, element } from "./dom.js";
import { kindOf } from "./review.js";

const ROLES = {
  ARG0: "ARG0, who does it", ARG1: "ARG1, whom or what", ARG2: "ARG2", ARG3: "ARG3", ARG4: "ARG4",
  "ARGM-TMP": "time", "ARGM-LOC": "location", "ARGM-MNR": "manner", "ARGM-CAU": "cause",
  "ARGM-PRP": "purpose", "ARGM-NEG": "negation", "ARGM-MOD": "modal", "ARGM-DIR": "direction",
  "ARGM-ADV": "circumstance",
};

let open = null;

const picker = (label, options, value, change) => choice(label, options, value, (chosen) => {
  change(chosen);
  drawWords();
});

const wordOptions = () => open.sentence.words.map((word, index) => [index, `${word} (${index + 1})`]);

function drawArgument(argument) {
  const roles = Object.entries({ [argument.role]: argument.role, ...ROLES });
  const node = element("p", "controls",
    picker("Role", roles, argument.role, (role) => { argument.role = role; }),
    picker("First word", wordOptions(), argument.start, (word) => { argument.start = Number(word); }),
    "to",
    picker("Last word", wordOptions(), argument.end - 1, (word) => { argument.end = Number(word) + 1; }),
    button("Remove", () => {
      open.arguments.splice(open.arguments.indexOf(argument), 1);
      drawArguments();
      byId("editor-add").focus();
    }, "quiet"));
  node.classList.toggle("chosen", argument === open.chosen);
  node.addEventListener("focusin", () => {
    byId("editor-arguments").querySelector(".chosen")?.classList.remove("chosen");
    node.classList.add("chosen");
    Object.assign(open, { chosen: argument, anchor: null });
  });
  return node;
}

function clickWord(index) {
  if (!open.chosen) return;
  const anchor = open.anchor ?? index;
  Object.assign(open.chosen, { start: Math.min(anchor, index), end: Math.max(anchor, index) + 1 });
  open.anchor = open.anchor === null ? index : null;
  drawArguments();
}

function drawWords() {
  byId("editor-words").replaceChildren(...open.sentence.words.flatMap((word, index) => {
    const owner = open.arguments.find(({ start, end }) => start <= index && index < end);
    const isPredicate = index === Number(byId("editor-predicate").value);
    const node = element("mark", isPredicate ? "verb" : owner ? kindOf(owner.role) : "", word);
    node.addEventListener("click", () => clickWord(index));
    return [node, " "];
  }));
}

function drawArguments() {
  byId("editor-arguments").replaceChildren(...open.arguments.map(drawArgument));
  drawWords();
}

function faultOf(index, ordered) {
  if (!ordered.length) return "An event needs a participant.";
  if (ordered.some(({ start, end }) => start >= end)) return "A last word comes before its first.";
  if (ordered.some(({ start, end }) => start <= index && index < end)) return "A participant holds the action.";
  if (ordered.some((one, at) => at && one.start < ordered[at - 1].end)) return "Two participants share a word.";
  const numbered = ordered.map(({ role }) => role).filter((role) => /^ARG\d$/.test(role));
  return new Set(numbered).size < numbered.length ? "Two participants have the same number." : "";
}

function finish(changes) {
  correct(open.sentence, changes);
  byId("editor").close();
  open.done();
}

function save(event) {
  event.preventDefault();
  const { old, sentence } = open;
  const [index, stance] = [Number(byId("editor-predicate").value), byId("editor-stance").value];
  const ordered = open.arguments.toSorted((one, two) => one.start - two.start);
  const [isSameWord, isSameStance] = [old?.index === index, stance === (old?.row.stance ?? "")];
  if (isSameWord && isSameStance && JSON.stringify(ordered) === JSON.stringify(old.arguments)) {
    byId("editor").close();
    return;
  }
  byId("editor-fault").textContent = faultOf(index, ordered);
  if (byId("editor-fault").textContent) return;
  // A stance is part of a correction only once a person has set it.
  const given = isSameWord && isSameStance ? current()(sentence)[index]?.stance : stance;
  const frame = { index, arguments: ordered, ...(given && { stance: given, happened: Number(given === "happened") }) };
  if (isSameWord) finish({ [index]: { ...frame, sense: old.row.roleset ?? undefined } });
  else finish({ ...(old && { [old.index]: null }), [index]: frame });
}

// Without an `index`, the frame is a new one.
export function edit(sentence, index, done) {
  const old = sentence.shown.find((event) => event.index === index);
  const copies = (old?.arguments ?? []).map(({ role, start, end }) => ({ role, start, end }));
  open = { sentence, old, done, arguments: copies, chosen: copies[0], anchor: null };
  const isFree = ([word]) => word === index || !sentence.shown.some((event) => event.index === word);
  byId("editor-predicate").replaceChildren(...wordOptions().filter(isFree).map(([key, text]) => new Option(text, key)));
  if (old) byId("editor-predicate").value = index;
  byId("editor-title").textContent = old ? "Correct the event" : "Add an event";
  byId("editor-stance").value = old ? old.row.stance ?? "" : "happened";
  byId("editor-remove").hidden = !old;
  byId("editor-fault").textContent = "";
  drawArguments();
  byId("editor").showModal();
}

byId("editor-predicate").addEventListener("change", drawWords);
byId("editor-save").addEventListener("click", save);
byId("editor-remove").addEventListener("click", () => finish({ [open.old.index]: null }));
byId("editor-close").addEventListener("click", () => byId("editor").close());
byId("editor-add").addEventListener("click", () => {
  const role = Object.keys(ROLES).find((name) => !open.arguments.some((one) => one.role === name));
  open.arguments.push({ role: role ?? "ARGM-ADV", start: 0, end: 1 });
  drawArguments();
  byId("editor-arguments").lastChild.firstChild.focus();
});
