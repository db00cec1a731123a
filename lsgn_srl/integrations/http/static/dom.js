// Small helpers for making elements. Strings become text nodes, so nothing is read as markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  for (const child of children.flat()) node.append(child);
  return node;
}

export function button(text, action, className = "") {
  const node = element("button", className, text);
  node.type = "button";
  node.addEventListener("click", action);
  return node;
}

// Draws a page of items at a time, since a book's would take too long at once.
export function drawInPages(parent, items, draw, wrapMore = (more) => more, from = 0) {
  const end = from + 300;
  parent.append(...items.slice(from, end).map(draw));
  if (end >= items.length) return;
  const more = wrapMore(button(`Show more of ${items.length}`, () => {
    more.remove();
    drawInPages(parent, items, draw, wrapMore, end);
  }));
  parent.append(more);
}

export function saveFile(name, type, text) {
  const link = element("a", "");
  link.href = URL.createObjectURL(new Blob([text], { type }));
  link.download = name;
  link.click();
  URL.revokeObjectURL(link.href);
}

export const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

export const kindOf = (role) => (role === "V" ? "verb" : /\d$/.test(role) ? "numbered" : "modifier");
