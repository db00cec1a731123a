// What the page's controls do.

import * as corrections from "./corrections.js";
import { button, byId, element, figure, named, plural, saveFile } from "./dom.js";
import { edit } from "./editor.js";
import { Explorer } from "./explorer.js";
import { droppedFiles } from "./files.js";
import { drawFrames } from "./frames.js";
import { applyCorrections } from "./review.js";
import { inPlainWords, review } from "./server.js";
import { eventControls } from "./source.js";
import { State } from "./state.js";
import { IS_ACTION, Table } from "./table.js";

const ABOUT = ["author", "date"];

let sentences = [];
let events = [];
let columns = [];
let running = null;

function say(message, isError = false) {
  byId("status").textContent = message;
  byId("status").className = isError ? "error" : "note";
}

const openEditor = (sentence, index) => edit(sentence, index, refresh);

const explorer = new Explorer(byId("explorer"), {
  opening: new State({ view: "sentences" }),
  actorView: "sentences",
  command: ["lsgn-srl", "find", "events.csv"],
  about: ABOUT,
  decorate: (row) => eventControls(events[row], openEditor),
  moreViews: [["frames", ["Frames", (scene) => drawFrames(scene, sentences, events, openEditor)]]],
});

function drawCorrections() {
  const listed = corrections.listed();
  byId("corrections").hidden = !listed.length;
  byId("correction-count").textContent = plural(listed.length, "correction");
  byId("correction-list").replaceChildren(...listed.map(({ key, id, words, word, frame }) => element("li", "",
    element("b", "", named(words[word])), frame ? " is corrected in " : " is no event in ", named(words.join(" ")),
    id && element("span", "note", " ", named(id)), " ",
    button("Undo", () => {
      corrections.undo(key, word);
      byId("correction-count").focus();
      refresh();
    }, "quiet"))));
}

async function refresh() {
  const own = sentences;
  drawCorrections();
  try {
    await applyCorrections(own, byId("token").value);
  } catch (error) {
    say(`A correction is kept, but is not on show. ${error.message}`, true);
  }
  if (own !== sentences) return;
  events = own.flatMap((sentence) => sentence.shown ??= sentence.events.map((event) => ({ ...event, sentence })));
  const about = ABOUT.filter((name) => own.some(({ document }) => document.about[name]));
  const rows = events.map(({ row, marks, isAction, sentence }) => ({ ...row, ...sentence.document.about, marks, [IS_ACTION]: isAction }));
  byId("explorer").hidden = !own.length;
  explorer.show(own.length ? Table.fromRows([...columns, ...about], rows) : null);
}

function report(problem) {
  if (problem.includes("--text-column")) byId("column-field").hidden = false;
  byId("problems").append(element("li", "error", inPlainWords(problem)));
}

function noteSetAside({ id, reason, text }) {
  const list = byId("set-aside-list");
  list.append(element("li", "", element("b", "", reason), " in ", named(id), ": ", named(text)));
  byId("set-aside-count").textContent = `Set aside: ${figure(list.childElementCount)} piece(s) of text`;
  byId("set-aside").hidden = false;
}

async function read({ name, body }, [number, total], signal, found) {
  const column = body instanceof File ? byId("column").value.trim() : "";
  let current = null;
  for await (const message of review(name, body, { column, token: byId("token").value, signal })) {
    if (message.problem) report(message.problem);
    else if (message.setAside) noteSetAside(message.setAside);
    else if (message.done) columns = message.done;
    else if (message.sentence) found.push({ ...message.sentence, document: current });
    else if (message.document) current = message.document;
    else {
      byId("progress").value = (number + message.reached / current.text.length) / total;
      say(`Labelling ${current.id === "text" ? "your text" : current.id}…`);
    }
  }
}

// A file that is too large or unreadable costs only itself.
async function readAll(files, signal) {
  const found = [];
  for (const [number, file] of files.entries()) {
    try {
      if (file.body) await read(file, [number, files.length], signal, found);
      else report(`${file.name}: the browser cannot read it.`);
    } catch (error) {
      if (error.status !== 413) throw error;
      report(`${file.name}: ${error.message}`);
    }
  }
  return found;
}

// Earlier results go first, so that none can be taken for those of the new text.
async function label(files) {
  running?.abort();
  const own = (running = new AbortController());
  sentences = [];
  for (const list of ["problems", "set-aside-list"]) byId(list).replaceChildren();
  byId("set-aside").hidden = byId("explorer").hidden = true;
  byId("progress").removeAttribute("value");
  byId("working").hidden = false;
  say("Labelling…");
  try {
    await refresh();
    const found = await readAll(await files, own.signal);
    if (own !== running) return;
    sentences = found;
    say("");
    await refresh();
    if (own !== running) return;
    if (!byId("status").textContent) say(`${plural(sentences.length, "sentence")}, ${plural(events.length, "event")}`);
  } catch (error) {
    if (own !== running) return;
    if (error.status === 401) byId("token-field").hidden = false;
    say(own.signal.aborted ? "Cancelled." : error.message, !own.signal.aborted);
  }
  running = null;
  byId("working").hidden = true;
}

byId("form").addEventListener("submit", (event) => {
  event.preventDefault();
  label([{ name: "text", body: new Blob([byId("text").value]) }]);
});
byId("text").addEventListener("keydown", (event) => {
  const isShortcut = event.key === "Enter" && (event.ctrlKey || event.metaKey);
  if (isShortcut) event.preventDefault();
  if (isShortcut && !event.repeat) byId("form").requestSubmit();
});
byId("files").addEventListener("change", (event) => {
  if (event.target.files.length) label([...event.target.files].map((body) => ({ name: body.name, body })));
  event.target.value = "";
});
for (const name of ["dragover", "drop"]) {
  document.addEventListener(name, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    if (name === "drop") label(droppedFiles(event.dataTransfer));
  });
}
byId("cancel").addEventListener("click", () => running?.abort());
byId("save-corrections").addEventListener("click", () =>
  saveFile("corrections.jsonl", "application/x-ndjson", corrections.asFile()));
byId("forget-corrections").addEventListener("click", () => {
  if (!confirm("Forget all corrections?")) return;
  corrections.forget();
  refresh();
});
corrections.onChangeElsewhere(refresh);
refresh();
