"use strict";

const byId = (id) => document.getElementById(id);
// The table on the page is for reading. The download has every column.
const SHOWN = ["predicate", "roleset", "negated", "modal", "ARG0", "ARG1", "ARG2", "ARG3", "ARG4",
  "time", "location", "manner", "cause", "purpose", "other", "score"];
let labelledText = "";
let latest = 0;

// Strings become text nodes, so nothing that a user types is read as markup.
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

function say(message, isError = false) {
  byId("status").textContent = message;
  byId("status").className = isError ? "error" : "";
}

async function post(route, body) {
  const reply = await fetch(route, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  });
  if (!reply.ok) throw new Error((await reply.json()).error);
  return reply;
}

function drawFrame(sentence, frame) {
  const verb = sentence.words.filter((_, index) => frame.tags[index].endsWith("-V")).join(" ");
  const pieces = [{ role: "V", text: verb, start: frame.index }, ...frame.arguments];
  const items = pieces.sort((one, two) => one.start - two.start).map((piece) => {
    const kind = piece.role === "V" ? "verb" : /\d$/.test(piece.role) ? "numbered" : "modifier";
    const caption = piece.meaning ? `${piece.role}: ${piece.meaning}` : piece.role;
    return element("li", kind, element("small", "", caption), piece.text);
  });
  const title = element("p", "", element("b", "", frame.sense ?? frame.verb), " ",
    element("span", "gloss", frame.gloss ?? ""));
  return element("div", "frame", title, element("ul", "", ...items));
}

function drawSentence(characters, sentence) {
  const text = characters.slice(sentence.offsets[0][0], sentence.offsets.at(-1)[1]).join("");
  const frames = sentence.verbs.filter((frame) => frame.arguments.length);
  const drawn = frames.map((frame) => drawFrame(sentence, frame));
  return element("div", "", element("h2", "", text),
    ...(drawn.length ? drawn : [element("p", "note", "No frames.")]));
}

function drawTable(rows) {
  const columns = SHOWN.filter((name) => rows.some((row) => row[name]));
  const cell = (value) => element("td", "", value === true ? "yes" : String(value || ""));
  const body = element("tbody", "");
  for (const row of rows) body.append(element("tr", "", ...columns.map((name) => cell(row[name]))));
  const header = element("tr", "", ...columns.map((name) => element("th", "", name)));
  return element("table", "", element("thead", "", header), body);
}

async function label() {
  const text = byId("text").value;
  const turn = ++latest;
  say("Labelling…");
  const [answer, table] = await Promise.all(
    ["label", "extract"].map(async (route) => (await post(route, { text })).json()));
  if (turn !== latest) return;
  const characters = Array.from(text); // Offsets count code points.
  byId("frames").replaceChildren(...answer.sentences.map((s) => drawSentence(characters, s)));
  byId("table").replaceChildren(drawTable(table.rows));
  labelledText = text;
  byId("download").disabled = false;
  say(`${answer.sentences.length} sentence(s), ${table.rows.length} event(s)`);
}

async function download() {
  const reply = await post("extract", { text: labelledText, format: "csv" });
  const link = element("a", "");
  // The byte-order mark tells Excel that this is UTF-8.
  link.href = URL.createObjectURL(new Blob(["\ufeff", await reply.text()], { type: "text/csv" }));
  link.download = "events.csv";
  link.click();
  URL.revokeObjectURL(link.href);
}

const reporting = (action) => (event) => {
  event.preventDefault();
  action().catch((error) => say(error.message, true));
};

byId("form").addEventListener("submit", reporting(label));
byId("download").addEventListener("click", reporting(download));
byId("text").addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) byId("form").requestSubmit();
});
byId("form").addEventListener("change", () => {
  for (const view of ["frames", "table"]) byId(view).hidden = byId("form").view.value !== view;
});
