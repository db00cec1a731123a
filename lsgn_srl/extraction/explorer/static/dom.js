// Small helpers for making elements. Strings become text nodes, so nothing is read as markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  for (const child of children.flat(Infinity)) {
    if (child !== null && child !== undefined && child !== false) node.append(child);
  }
  return node;
}

export function withAttributes(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== null && value !== undefined) node.setAttribute(name, value);
  }
  return node;
}

// After a redraw, the focus goes back to the element that has the same key.
export const keyed = (node, key) => withAttributes(node, { "data-key": key });

export function button(text, action, className = "") {
  const node = element("button", className, text);
  node.type = "button";
  node.addEventListener("click", action);
  return node;
}

export function choice(label, options, value, change) {
  const node = element(
    "select",
    "",
    options.map(([key, text]) => new Option(text, key)),
  );
  node.value = value;
  node.addEventListener("change", () => change(node.value));
  return withAttributes(node, { "aria-label": label });
}

export function checkbox(key, isChecked, change, attributes = {}) {
  const box = withAttributes(element("input"), { type: "checkbox", ...attributes });
  box.checked = isChecked;
  box.addEventListener("change", () => change(box.checked));
  return keyed(box, key);
}

export function saveFile(name, type, text) {
  const link = element("a", "");
  link.href = URL.createObjectURL(new Blob([text], { type }));
  link.download = name;
  link.click();
  URL.revokeObjectURL(link.href);
}

function csvCell(value) {
  if (typeof value === "boolean") return value ? "True" : "False";
  // An apostrophe keeps a spreadsheet from taking text for a formula.
  const text =
    typeof value === "string" ? value.replace(/^(?=\s*[=+\-@])/, "'") : String(value ?? "");
  return /[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

const csvLine = (cells) => `${cells.map(csvCell).join(",")}\r\n`;

// The byte-order mark tells Excel that this is UTF-8.
export const saveCsv = (name, lines) =>
  saveFile(name, "text/csv", `\ufeff${lines.map(csvLine).join("")}`);

const formatter = new Intl.NumberFormat("en");
export const figure = (count) => formatter.format(count);
export const collator = new Intl.Collator(undefined, { numeric: true });
export const note = (...children) => element("p", "note", children);
export const separated = (items, between) => items.map((item, at) => [at ? between : "", item]);
export const plural = (count, noun) => `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;
export const named = (text) =>
  text ? element("bdi", "", text) : element("span", "none", "(none)");
