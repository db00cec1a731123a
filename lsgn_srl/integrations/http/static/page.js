// What the page's controls do.

import * as corrections from "./corrections.js";
import { byId, element, plural, saveFile } from "./dom.js";
import { edit } from "./editor.js";
import { eventsOf } from "./events.js";
import { drawFrames } from "./frames.js";
import { inPlainWords, review } from "./server.js";
import { showInSource } from "./source.js";
import { asCsv, drawTable } from "./table.js";

const MOST_PROBLEMS = 20;
let sentences = [];
let events = [];
let columns = [];
let running = null;

function say(message, isError = false) {
  byId("status").textContent = message;
  byId("status").className = isError ? "error" : "note";
}

function openEditor(sentence, index) {
  const opener = document.activeElement.closest("tr, #source") && byId("rows").querySelector(".chosen");
  const place = opener?.sectionRowIndex;
  edit(sentence, index, () => {
    draw();
    byId("rows").querySelector("tbody").rows[place]?.focus();
  });
}

const choose = {
  show: (event) => showInSource(event, openEditor),
  edit: (event) => openEditor(event.sentence, event.index),
};

function draw() {
  events = sentences.flatMap(eventsOf);
  drawFrames(sentences, openEditor);
  drawTable(events, choose);
  byId("source").hidden = true;
  byId("download").disabled = !sentences.length;
  byId("corrections").hidden = !corrections.count();
  byId("save-corrections").textContent = `Download ${plural(corrections.count(), "correction")}`;
}

function report(problem) {
  if (problem.includes("--text-column")) byId("column-field").hidden = false;
  if (byId("problems").children.length >= MOST_PROBLEMS) return;
  byId("problems").append(element("li", "error", inPlainWords(problem)));
}

async function read(file, number, total, signal) {
  const column = file instanceof File ? byId("column").value.trim() : "";
  const found = [];
  let current = null;
  for await (const message of review(file.name, file, { column, token: byId("token").value, signal })) {
    if (message.problem) report(message.problem);
    else if (message.done) columns = message.done;
    else if (message.sentence) found.push({ ...message.sentence, document: current });
    else if ("document" in message) current = { id: message.document, text: message.text };
    else {
      byId("progress").value = (number + message.reached / current.text.length) / total;
      say(`Labelling ${current.id === "text" ? "your text" : current.id}…`);
    }
  }
  return found;
}

// Earlier results go first, so that none can be taken for those of the new text.
async function label(files) {
  running?.abort();
  const own = (running = new AbortController());
  sentences = [];
  draw();
  byId("problems").replaceChildren();
  byId("progress").removeAttribute("value");
  byId("working").hidden = false;
  say("Labelling…");
  try {
    const found = [];
    for (const [number, file] of files.entries()) found.push(await read(file, number, files.length, own.signal));
    if (own !== running) return;
    sentences = found.flat();
    draw();
    say(`${plural(sentences.length, "sentence")}, ${plural(events.length, "event")}`);
  } catch (error) {
    if (own !== running) return;
    if (error.status === 401) byId("token-field").hidden = false;
    say(own.signal.aborted ? "Cancelled." : error.message, !own.signal.aborted);
  }
  running = null;
  byId("working").hidden = true;
}

function showView() {
  for (const view of ["frames", "table"]) byId(view).hidden = byId("form").view.value !== view;
}

function labelFiles(files) {
  if (!files.length) return;
  byId("form").view.value = "table";
  showView();
  label(files);
}

byId("form").addEventListener("submit", (event) => {
  event.preventDefault();
  if (!running) label([Object.assign(new Blob([byId("text").value]), { name: "text" })]);
});
byId("text").addEventListener("keydown", (event) => {
  const isShortcut = event.key === "Enter" && (event.ctrlKey || event.metaKey);
  if (isShortcut) event.preventDefault();
  if (isShortcut && !event.repeat) byId("form").requestSubmit();
});
byId("files").addEventListener("change", (event) => {
  labelFiles([...event.target.files]);
  event.target.value = "";
});
for (const name of ["dragover", "drop"]) {
  document.addEventListener(name, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    if (name === "drop") labelFiles([...event.dataTransfer.files]);
  });
}
byId("cancel").addEventListener("click", () => running?.abort());
byId("search").addEventListener("input", () => drawTable(events, choose));
byId("download").addEventListener("click", () => saveFile("events.csv", "text/csv", asCsv(events, columns)));
byId("save-corrections").addEventListener("click", () =>
  saveFile("corrections.jsonl", "application/x-ndjson", corrections.asFile()));
byId("forget-corrections").addEventListener("click", () => {
  if (!confirm("Forget all corrections?")) return;
  corrections.forget();
  draw();
});
byId("form").addEventListener("change", showView);
// Going back, a browser restores the switch, and does so after this event.
window.addEventListener("pageshow", () => setTimeout(showView));
draw();
