// What the page's controls do.

import { byId, element, figure, named, plural } from "./dom.js";
import { edit } from "./editor.js";
import { Explorer } from "./explorer.js";
import { droppedFiles } from "./files.js";
import { drawFrames } from "./frames.js";
import { connectHistory, drawHistory } from "./history.js";
import { applyCorrections, giveKeys } from "./review.js";
import { inPlainWords, review } from "./server.js";
import { eventControls } from "./source.js";
import { State } from "./state.js";
import { IS_ACTION, PLACES, Table } from "./table.js";

const ABOUT = ["author", "date"];
const TYPED = "lsgn_srl text";

let sentences = [];
let events = [];
let columns = [];
let running = null;

function say(message, isError = false) {
  byId("status").textContent = message;
  byId("status").className = isError ? "error" : "note";
}

const openEditor = (sentence, index) => edit(sentence, index, sentences, refresh);

const explorer = new Explorer(byId("explorer"), {
  opening: new State({ view: "sentences" }),
  actorView: "sentences",
  tables: ["events.csv"],
  ofDocuments: ["id", "language", ...ABOUT],
  about: ABOUT,
  decorate: (row) => eventControls(events[row], openEditor, refresh),
  moreViews: [["frames", ["Frames", (scene) => drawFrames(scene, sentences, events, openEditor)]]],
});

function refresh() {
  drawHistory(refresh);
  applyCorrections(sentences);
  events = sentences.flatMap((sentence) => sentence.shown);
  const about = ABOUT.filter((name) => sentences.some(({ document }) => document.about[name]));
  const rows = events.map(({ row, marks, places, sentence }) => ({
    ...row,
    ...sentence.document.about,
    marks,
    [IS_ACTION]: row.is_action ?? Boolean(row.who),
    [PLACES]: places,
  }));
  const names = [...columns, ...about, IS_ACTION, PLACES];
  byId("explorer").hidden = !sentences.length;
  explorer.show(sentences.length ? Table.fromRows(names, rows) : null);
  if (!sentences.length) return;
  const counts = `${plural(sentences.length, "sentence")}, ${plural(events.length, "event")}`;
  say(events.length ? counts : `${counts}. You can add one under Frames.`);
}

function report(problem) {
  if (problem.includes("--text-column")) byId("column-field").hidden = false;
  byId("problems").append(element("li", "error", inPlainWords(problem)));
}

function noteSetAside({ id, reason, text }) {
  const list = byId("set-aside-list");
  list.append(element("li", "", element("b", "", reason), " in ", named(id), ": ", named(text)));
  byId("set-aside-count").textContent =
    `Set aside: ${figure(list.childElementCount)} piece(s) of text`;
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

// Earlier results and their filters go first, so that none can be taken for those of the new text.
async function label(files) {
  running?.abort();
  const own = new AbortController();
  running = own;
  if (location.hash) history.pushState(null, "", location.pathname + location.search);
  sentences = [];
  for (const list of ["problems", "set-aside-list"]) byId(list).replaceChildren();
  byId("set-aside").hidden = byId("explorer").hidden = true;
  byId("progress").removeAttribute("value");
  byId("working").hidden = false;
  say("Labelling…");
  try {
    refresh();
    const given = await files;
    const found = await readAll(given, own.signal);
    if (own !== running) return;
    giveKeys(found);
    sentences = found;
    say(
      given.length ? "No sentence was found to label." : "There are no files in that folder.",
      true,
    );
    refresh();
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
  if (event.target.files.length)
    label([...event.target.files].map((body) => ({ name: body.name, body })));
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

// The text outlasts a reload of this tab, where the browser has room for it.
function withStorage(action) {
  try {
    action(sessionStorage);
  } catch {
    // It is still in the box.
  }
}
withStorage((storage) => {
  byId("text").value ||= storage.getItem(TYPED) ?? "";
});
byId("text").addEventListener("input", () =>
  withStorage((storage) => {
    storage.removeItem(TYPED);
    storage.setItem(TYPED, byId("text").value);
  }),
);
connectHistory(refresh);
refresh();
