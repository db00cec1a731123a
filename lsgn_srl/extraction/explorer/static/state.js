// What is on show. It lives in the address, with its filters written as `find` takes them.

import { fold, IS_ACTION } from "./table.js";

const escaped = (value) => value.replace(/[\\,]/g, "\\$&");

export const filterText = ({ column, operator, values }) =>
  column + operator + (operator === "~" ? values[0] : values.map(escaped).join(","));

function readFilter(text, columns) {
  for (const { 1: operator, index } of text.matchAll(/(?=(!=|[=~]))/g)) {
    const [column, operand] = [text.slice(0, index), text.slice(index + operator.length)];
    if (column !== "actor" && !columns.has(column)) continue;
    const values = [...`${operand},`.matchAll(/((?:\\[,\\]|[^,])*),/g)].map(([, value]) => value.replace(/\\([,\\])/g, "$1"));
    return { column, operator, values: operator === "~" ? [operand] : values };
  }
  return null;
}

export class State {
  constructor(fields) {
    Object.assign(this, { view: "events", filters: [], actionsOnly: false, aliases: [], compared: [], order: "" }, fields);
  }

  // An address without a view stands for the `opening` state.
  static read(hash, columns, opening) {
    const given = new URLSearchParams(hash.slice(1));
    if (!given.has("view")) return opening;
    const [texts, names] = [given.getAll("where"), given.getAll("name")];
    const filters = texts.map((text) => readFilter(text, columns));
    return new State({
      view: given.get("view"),
      filters: filters.filter(Boolean),
      unread: texts.filter((_, number) => !filters[number]),
      actionsOnly: given.has("actions"),
      aliases: given.getAll("alias").map((alias, number) => [alias, names[number] ?? alias]),
      compared: given.getAll("compare"),
      order: given.get("order") ?? "",
    });
  }

  get hash() {
    return `#${new URLSearchParams([
      ["view", this.view],
      ...this.filters.map((filter) => ["where", filterText(filter)]),
      ...(this.actionsOnly ? [["actions", "1"]] : []),
      ...this.aliases.flatMap(([alias, name]) => [["alias", alias], ["name", name]]),
      ...this.compared.map((value) => ["compare", value]),
      ...(this.order ? [["order", this.order]] : []),
    ])}`;
  }

  get conditions() {
    return this.actionsOnly ? [...this.filters, { column: IS_ACTION, operator: "=", values: ["true"] }] : this.filters;
  }

  with(changes) {
    return new State({ ...this, unread: [], ...changes });
  }

  chosen(name) {
    return this.filters.find(({ column, operator }) => column === name && operator === "=")?.values ?? [];
  }

  choosing(name, values) {
    const own = this.filters.find(({ column, operator }) => column === name && operator === "=");
    const changed = values.length ? [{ column: name, operator: "=", values }] : [];
    return this.with({ filters: own ? this.filters.flatMap((one) => (one === own ? changed : [one])) : [...this.filters, ...changed] });
  }

  // With a filter more, so that it has exactly the rows that were counted for this value.
  narrowed(name, value) {
    const own = this.chosen(name);
    if (!own.length || own.some((one) => fold(one) === fold(value))) return this.choosing(name, [value]);
    return this.with({ filters: [...this.filters, { column: name, operator: "=", values: [value] }] });
  }

  toggling(name, value) {
    const others = this.chosen(name).filter((one) => fold(one) !== fold(value));
    return this.choosing(name, others.length < this.chosen(name).length ? others : [...others, value]);
  }

  // The values that are chosen in this column become one.
  grouping(column, name) {
    const members = new Set(this.chosen(column).map(fold));
    const earlier = this.aliases.map(([alias, old]) => [alias, members.has(fold(old)) ? name : old]);
    const known = new Set(earlier.map(([alias]) => fold(alias)));
    const added = this.chosen(column).filter((value) => value && !known.has(fold(value))).map((value) => [value, name]);
    return this.with({ aliases: [...earlier, ...added] }).choosing(column, [name]);
  }
}

const shellWord = (word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

export function findCommand(start, state, hasAliases) {
  const words = [...start, ...state.filters.flatMap((filter) => ["--where", filterText(filter)])];
  if (state.actionsOnly && !start.includes("--actions-only")) words.push("--actions-only");
  if (hasAliases) words.push("--aliases", "aliases.csv");
  return words.map(shellWord).join(" ");
}
