// What is on show. It lives in the address, with its filters written as `find` takes them.

import { IS_ACTION, NAMING, SEVERAL_COLUMNS } from "./table.js";
import { fold } from "./values.js";

const BETWEEN_NAMES = ["who_kind", "whom_kind"].map((column) => ({
  column,
  operator: "!=",
  values: [""],
}));
const ONLY_ACTIONS = { column: IS_ACTION, operator: "=", values: ["true"] };
const escaped = (value) => value.replace(/[\\,]/g, "\\$&");

export const filterText = ({ column, operator, values }) =>
  column + operator + (operator === "~" ? values[0] : values.map(escaped).join(","));

// What a filter on this column is renamed by: the aliases of "actors", or of "actions".
export function kindOf(column) {
  if (column === "action") return "actions";
  return NAMING.includes(column) || SEVERAL_COLUMNS.has(column) ? "actors" : null;
}

function readFilter(text, columns) {
  for (const { 1: operator, index } of text.matchAll(/(?=(!=|[=~]))/g)) {
    const [column, operand] = [text.slice(0, index), text.slice(index + operator.length)];
    if (!SEVERAL_COLUMNS.has(column) && !columns.has(column)) continue;
    const values = Array.from(`${operand},`.matchAll(/((?:\\[,\\]|[^,])*),/g), ([, value]) =>
      value.replace(/\\([,\\])/g, "$1"),
    );
    return { column, operator, values: operator === "~" ? [operand] : values };
  }
  return null;
}

// Every link repeats the aliases, of which there can be hundreds.
const aliasTexts = new WeakMap();
function aliasText(aliases) {
  if (!aliasTexts.has(aliases)) {
    const texts = aliases.map(
      ([alias, name, renames]) => `&${new URLSearchParams({ alias, name, renames })}`,
    );
    aliasTexts.set(aliases, texts.join(""));
  }
  return aliasTexts.get(aliases);
}

const DEFAULTS = {
  view: "events",
  filters: [],
  actionsOnly: false,
  namedOnly: false,
  aliases: [],
  compared: [],
  order: "",
};

export class State {
  constructor(fields) {
    Object.assign(this, DEFAULTS, fields);
  }

  // An address without a view stands for the `opening` state.
  static read(hash, columns, opening) {
    const given = new URLSearchParams(hash.slice(1));
    if (!given.has("view")) return opening;
    const [texts, names, kinds] = ["where", "name", "renames"].map((key) => given.getAll(key));
    const filters = texts.map((text) => readFilter(text, columns));
    return new State({
      view: given.get("view"),
      filters: filters.filter(Boolean),
      unread: texts.filter((_, at) => !filters[at]),
      actionsOnly: given.has("actions"),
      namedOnly: given.has("named"),
      aliases: given.getAll("alias").map((one, at) => [one, names[at] ?? one, kinds[at] ?? ""]),
      compared: given.getAll("compare"),
      order: given.get("order") ?? "",
    });
  }

  get hash() {
    const own = new URLSearchParams([
      ["view", this.view],
      ...this.filters.map((filter) => ["where", filterText(filter)]),
      ...(this.actionsOnly ? [["actions", "1"]] : []),
      ...(this.namedOnly ? [["named", "1"]] : []),
      ...this.compared.map((value) => ["compare", value]),
      ...(this.order ? [["order", this.order]] : []),
    ]);
    return `#${own}${aliasText(this.aliases)}`;
  }

  // The filters as a command takes them, which has an option of its own for `actionsOnly`.
  get written() {
    return this.namedOnly ? [...this.filters, ...BETWEEN_NAMES] : this.filters;
  }

  get conditions() {
    return this.actionsOnly ? [...this.written, ONLY_ACTIONS] : this.written;
  }

  with(changes) {
    return new State({ ...this, unread: [], ...changes });
  }

  adding(column, operator, values) {
    return this.with({ filters: [...this.filters, { column, operator, values }] });
  }

  choiceOf(name) {
    return this.filters.find(({ column, operator }) => column === name && operator === "=");
  }

  chosen(name) {
    return this.choiceOf(name)?.values ?? [];
  }

  choosing(name, values) {
    const own = this.choiceOf(name);
    if (!own) return values.length ? this.adding(name, "=", values) : this.with({});
    const changed = values.length ? [{ ...own, values }] : [];
    return this.with({ filters: this.filters.flatMap((one) => (one === own ? changed : [one])) });
  }

  // With a filter more, so that it has exactly the rows that were counted for this value.
  narrowed(name, value) {
    const own = this.chosen(name);
    const isAmong = !own.length || own.some((one) => fold(one) === fold(value));
    return isAmong ? this.choosing(name, [value]) : this.adding(name, "=", [value]);
  }

  toggling(name, value) {
    const own = this.chosen(name);
    const others = own.filter((one) => fold(one) !== fold(value));
    return this.choosing(name, others.length < own.length ? others : [...own, value]);
  }

  // All events of one actor. Only the filters on other things, such as a year, stay.
  about(actor, view) {
    const filters = this.filters.filter(({ column }) => !kindOf(column) && column !== "what");
    const everything = this.with({ filters, view, actionsOnly: false, namedOnly: false });
    return everything.choosing("actor", [actor]);
  }

  // Filters follow the values that they name, so that none is left on a name that is gone.
  renaming(kind, aliases, namesFor) {
    const filters = this.filters.map((filter) => {
      if (kindOf(filter.column) !== kind || filter.operator === "~") return filter;
      return { ...filter, values: [...new Set(filter.values.flatMap(namesFor))] };
    });
    return this.with({ aliases, filters });
  }

  // `pairs` has values that are on show now, each with the name that it gets.
  grouping(kind, pairs) {
    const names = new Map(pairs.filter(([value]) => value).map(([v, name]) => [fold(v), name]));
    const nameFor = (value) => names.get(fold(value)) ?? value;
    const isOwn = ([, , renames]) => !renames || renames === kind;
    const known = new Set(this.aliases.filter(isOwn).map(([alias]) => fold(alias)));
    const added = pairs.filter(([value]) => value && !known.has(fold(value)));
    const aliases = [
      ...this.aliases.map((one) => (isOwn(one) ? one.with(1, nameFor(one[1])) : one)),
      ...added.map((pair) => [...pair, kind]),
    ];
    return this.renaming(kind, aliases, nameFor);
  }

  // A filter on a group that is undone then chooses the group's members.
  ungrouping(removed) {
    const kept = this.aliases.filter((alias) => !removed.includes(alias));
    return ["actors", "actions"].reduce((state, kind) => {
      const own = removed.filter(([, , renames]) => !renames || renames === kind);
      const members = Map.groupBy(own, ([, name]) => fold(name));
      const namesFor = (value) => members.get(fold(value))?.map(([alias]) => alias) ?? value;
      return state.renaming(kind, kept, namesFor);
    }, this);
  }
}
