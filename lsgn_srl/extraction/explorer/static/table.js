// Events in columns, the rows that pass some filters, and their counts.

import { Counts, STANCES } from "./counts.js";
import { Column, fold, SEVERAL, Values } from "./values.js";

export const PARTIES = ["who", "whom", "whom_else"];
export const NAMING = [...PARTIES, "according_to"];
export const RENAMED = { actors: NAMING, actions: ["action"] };
// A filter on one of these holds if it does for any of its columns.
export const SEVERAL_COLUMNS = new Map([
  ["actor", PARTIES],
  ["object", PARTIES.slice(1)],
]);
// These columns are the script's own, and are never shown or saved as they are.
export const IS_ACTION = "\0action";
export const PLACES = "\0places";

// The code -1 stands for the next cell that no row has had yet.
function unpacked({ name, cells, codes: packed }, weights) {
  const [codes, uses] = [new Uint32Array(packed.length), new Uint32Array(cells.length)];
  for (let row = 0, next = 0; row < codes.length; row++) {
    codes[row] = packed[row] < 0 ? next++ : packed[row];
    uses[codes[row]] += weights[row];
  }
  return [name, new Column(cells, codes, uses)];
}

function stancesOf(column, rows) {
  if (!column) return new Uint8Array(rows);
  const kinds = column.folded.map((stance) => {
    const kind = STANCES.indexOf(stance || "happened");
    return kind < 0 ? STANCES.length - 1 : kind;
  });
  return new Uint8Array(column.codes.map((code) => kinds[code]));
}

export class Table {
  // `marks` has six numbers a row: the start and the length of its action, its who and its whom.
  constructor({ columns, weights, marks }) {
    this.weights = new Uint32Array(weights);
    this.marks = marks;
    this.saved = new Map(columns.map((column) => unpacked(column, weights)));
    this.columns = new Map(this.saved);
    this.knownValues = new Map();
    this.aliasKeys = { actors: "[]", actions: "[]" };
    this.stances = stancesOf(this.saved.get("stance"), weights.length);
    this.total = this.weights.reduce((sum, weight) => sum + weight, 0);
  }

  // From objects that have the columns `names`, and `marks`.
  static fromRows(names, rows) {
    const columns = names.map((name) => {
      const known = new Map();
      const codeOf = (cell) => known.get(cell) ?? known.set(cell, known.size).size - 1;
      const codes = rows.map((row) => codeOf(row[name] ?? null));
      return { name, cells: [...known.keys()], codes };
    });
    const marks = rows.flatMap((row) => row.marks);
    return new Table({ columns, weights: rows.map(() => 1), marks });
  }

  cell(name, row) {
    const column = this.columns.get(name);
    return column ? column.cells[column.codes[row]] : null;
  }

  // The columns that name actors share their values.
  values(name) {
    const family = NAMING.includes(name) ? NAMING : [name];
    if (!this.knownValues.has(family[0])) {
      this.knownValues.set(family[0], new Values(family.map((one) => this.columns.get(one))));
    }
    return this.knownValues.get(family[0]);
  }

  // Each alias is a list of the old name, the new one, and what it renames, if not everything.
  useAliases(aliases) {
    for (const [kind, names] of Object.entries(RENAMED)) {
      const own = aliases.filter(([, , renames]) => !renames || renames === kind);
      if (this.aliasKeys[kind] === JSON.stringify(own)) continue;
      this.aliasKeys[kind] = JSON.stringify(own);
      const byKey = new Map(own.map(([alias, name]) => [fold(alias), name]));
      for (const name of names) this.columns.set(name, this.saved.get(name).renamed(byKey));
      this.knownValues.delete(names[0]);
    }
  }

  // For each row, whether it passes.
  passes({ column: name, operator, values }) {
    const found = new Uint8Array(this.weights.length);
    for (const one of this.columns.has(name) ? [name] : SEVERAL_COLUMNS.get(name)) {
      const column = this.columns.get(one);
      const [matches, { codes }] = [column.matches(operator, values), column];
      for (let row = 0; row < found.length; row++) found[row] |= matches[codes[row]];
    }
    if (operator === "!=") for (let row = 0; row < found.length; row++) found[row] ^= 1;
    return found;
  }

  // Gives a function from a column, whose own choice of values is set aside, to the rows that pass.
  select(filters) {
    const NONE = -1;
    const failed = new Int16Array(this.weights.length).fill(NONE);
    filters.forEach((filter, number) => {
      const passes = this.passes(filter);
      for (let row = 0; row < failed.length; row++) {
        if (!passes[row]) failed[row] = failed[row] === NONE ? number : SEVERAL;
      }
    });
    const known = new Map();
    return (name) => {
      const own = filters.findIndex(({ column, operator }) => column === name && operator === "=");
      if (!known.has(own)) {
        const rows = new Uint32Array(failed.length);
        let count = 0;
        for (let row = 0; row < failed.length; row++) {
          if (failed[row] === NONE || failed[row] === own) rows[count++] = row;
        }
        known.set(own, rows.subarray(0, count));
      }
      return known.get(own);
    };
  }

  // How many of the rows' events have each of `STANCES`.
  weigh(rows) {
    const { stances, weights } = this;
    const counts = new Uint32Array(STANCES.length);
    for (let at = 0; at < rows.length; at++) counts[stances[rows[at]]] += weights[rows[at]];
    return [...counts];
  }

  // By the number of each value of a column: `all` of the rows' events, and those that `happened`.
  tally(name, rows) {
    const { stances, weights } = this;
    const [column, values] = [this.columns.get(name), this.values(name)];
    const [{ only, ofCell }, { codes }] = [column.numbered(values), column];
    const [all, happened] = [0, 1].map(() => new Uint32Array(values.names.length));
    const add = (number, row) => {
      all[number] += weights[row];
      if (!stances[row]) happened[number] += weights[row];
    };
    for (let at = 0; at < rows.length; at++) {
      const row = rows[at];
      if (only[codes[row]] !== SEVERAL) add(only[codes[row]], row);
      else for (const number of ofCell(codes[row])) add(number, row);
    }
    return { all, happened };
  }

  // Calls `visit` with each row, once for each tuple of its values in these columns.
  eachTuple(names, rows, visit) {
    const codes = names.map((name) => this.columns.get(name).codes);
    const numbered = names.map((name) => this.columns.get(name).numbered(this.values(name)));
    const only = numbered.map((column) => column.only);
    const tuple = new Int32Array(names.length);
    const fill = (row, first) => {
      for (let depth = first; depth < tuple.length; depth++) {
        tuple[depth] = only[depth][codes[depth][row]];
        if (tuple[depth] !== SEVERAL) continue;
        for (const number of numbered[depth].ofCell(codes[depth][row])) {
          tuple[depth] = number;
          fill(row, depth + 1);
        }
        return;
      }
      visit(tuple, row);
    };
    for (let at = 0; at < rows.length; at++) fill(rows[at], 0);
  }

  count(names, rows) {
    const { stances, weights } = this;
    const counts = new Counts(names.length, rows.length);
    this.eachTuple(names, rows, (tuple, row) => counts.add(tuple, stances[row], weights[row]));
    return counts;
  }

  namesOf(columns, tuple) {
    return columns.map((name, at) => this.values(name).names[tuple[at]]);
  }

  // Gives a function from a tuple to the money of what happened, as a total for each currency.
  sums(names, rows) {
    const { cells, codes } = this.columns.get("money");
    const found = new Map();
    const paid = rows.filter((row) => cells[codes[row]] !== null && !this.stances[row]);
    this.eachTuple([...names, "currency"], paid, (tuple, row) => {
      const [key, currency] = [
        tuple.subarray(0, -1).join(),
        this.namesOf(["currency"], [tuple.at(-1)])[0],
      ];
      const own = found.get(key) ?? found.set(key, new Map()).get(key);
      own.set(currency, (own.get(currency) ?? 0) + this.weights[row] * cells[codes[row]]);
    });
    return (tuple = []) => [...(found.get(tuple.join()) ?? [])].sort();
  }
}

// The positions of the `limit` largest counts above zero, without sorting them all.
export function largest(counts, limit) {
  let [best, least] = [[], 0];
  const trim = () => best.sort((one, two) => counts[two] - counts[one]).slice(0, limit);
  for (let at = 0; at < counts.length; at++) {
    if (counts[at] > least && best.push(at) > 2 * limit + 50) {
      best = trim();
      least = counts[best.at(-1)];
    }
  }
  return trim();
}
