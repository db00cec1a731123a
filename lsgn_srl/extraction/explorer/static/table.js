// Events in columns, and the rows that pass a state's filters. It only reads what the rows say.

import { Counts } from "./counts.js";

const SEPARATOR = "; ";
const SEVERAL = -2;
export const ACTORS = ["who", "whom", "whom_else"];
export const RENAMED = [...ACTORS, "according_to", "action"];
export const IS_ACTION = "\0action";

// As `find` does: without case, accents, or a difference between apostrophes.
export function fold(cell) {
  const text = String(cell ?? "").toLowerCase();
  if (!/[^\0-\x7f]/.test(text)) return text.trim();
  const marksMatter = /[\u0400-\u1dff\u3000-\ud7ff]/.test(text);
  return (marksMatter ? text : text.normalize("NFD").replace(/\p{M}/gu, "")).normalize("NFC")
    .replace(/[’‘ʼ]/g, "'").replaceAll("ς", "σ").trim();
}

// Each distinct cell is stored once. A cell such as "Lena; crew" has two values.
class Column {
  constructor(cells, codes) {
    Object.assign(this, { cells, codes });
  }

  get folded() {
    return (this.foldedCells ??= this.cells.map(fold));
  }

  // For each cell the numbers of its values, and its `only` one; for each value its commonest spelling.
  get values() {
    if (this.found) return this.found;
    const uses = new Uint32Array(this.cells.length);
    for (const code of this.codes) uses[code] += 1;
    const [numbers, names, best] = [new Map(), [], []];
    const ofCell = this.cells.map((cell, code) => [...new Set(String(cell ?? "").split(SEPARATOR).map((part) => {
      const key = fold(part);
      if (!numbers.has(key)) numbers.set(key, numbers.size);
      const number = numbers.get(key);
      if (!(best[number] >= uses[code])) [names[number], best[number]] = [part, uses[code]];
      return number;
    }))]);
    const only = Int32Array.from(ofCell, (own) => (own.length === 1 ? own[0] : SEVERAL));
    return (this.found = { ofCell, only, names, keys: [...numbers.keys()], numbers });
  }

  renamed(aliases) {
    const rename = (cell) => [...new Set(cell.split(SEPARATOR).map((part) => aliases.get(fold(part)) ?? part))];
    const { ofCell, keys } = this.values;
    const isTouched = (code) => ofCell[code].some((number) => aliases.has(keys[number]));
    if (![...aliases.keys()].some((key) => this.values.numbers.has(key))) return this;
    return new Column(this.cells.map((cell, code) => (isTouched(code) ? rename(cell).join(SEPARATOR) : cell)), this.codes);
  }

  // For each cell, whether it has one of the values or, with "~", holds the text.
  matches(operator, values) {
    const wanted = new Set(values.map(fold));
    if (operator === "~") {
      const [text] = wanted;
      return Uint8Array.from(this.folded, (cell) => cell.includes(text));
    }
    const { ofCell, keys, numbers } = this.values;
    const isWanted = new Uint8Array(keys.length);
    for (const key of wanted) if (numbers.has(key)) isWanted[numbers.get(key)] = 1;
    const hasValue = (code) => ofCell[code].some((number) => isWanted[number]);
    const hasParts = [...wanted].some((key) => key.includes(SEPARATOR.trim()));
    const found = new Uint8Array(ofCell.length);
    for (let code = 0; code < found.length; code++) {
      found[code] = hasValue(code) || (hasParts && wanted.has(fold(this.cells[code])));
    }
    return found;
  }
}

export class Table {
  // `marks` has six numbers a row: the start and the length of its action, its who and its whom.
  constructor({ columns, weights, marks }) {
    this.saved = new Map(columns.map(({ name, cells, codes }) => [name, new Column(cells, Uint32Array.from(codes))]));
    Object.assign(this, { columns: this.saved, weights: Uint32Array.from(weights), marks, aliasKey: "[]" });
    this.total = this.weights.reduce((sum, weight) => sum + weight, 0);
  }

  // From objects that have the columns `names`, `IS_ACTION` and `marks`.
  static fromRows(names, rows) {
    const columns = [...names, IS_ACTION].map((name) => {
      const known = new Map();
      const codes = rows.map(({ [name]: cell = null }) => known.get(cell) ?? known.set(cell, known.size).size - 1);
      return { name, cells: [...known.keys()], codes };
    });
    return new Table({ columns, weights: rows.map(() => 1), marks: rows.flatMap((row) => row.marks) });
  }

  cell(name, row) {
    const column = this.columns.get(name);
    return column ? column.cells[column.codes[row]] : null;
  }

  useAliases(pairs) {
    if (this.aliasKey === JSON.stringify(pairs)) return;
    const aliases = new Map(pairs.map(([alias, name]) => [fold(alias), name]));
    const renamed = RENAMED.filter((name) => this.saved.has(name)).map((name) => [name, this.saved.get(name).renamed(aliases)]);
    this.columns = new Map([...this.saved, ...renamed]);
    this.aliasKey = JSON.stringify(pairs);
  }

  // For each row, whether it passes.
  passes({ column: name, operator, values }) {
    const found = new Uint8Array(this.weights.length);
    for (const column of (name === "actor" ? ACTORS : [name]).map((one) => this.columns.get(one))) {
      const [matches, { codes }] = [column.matches(operator, values), column];
      for (let row = 0; row < found.length; row++) found[row] |= matches[codes[row]];
    }
    return operator === "!=" ? found.map((passes) => 1 - passes) : found;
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

  weigh(rows) {
    let sum = 0;
    for (let at = 0; at < rows.length; at++) sum += this.weights[rows[at]];
    return sum;
  }

  // How many of the rows have each value of a column, by the value's number.
  tally(name, rows) {
    const { codes, cells, values } = this.columns.get(name);
    const byCell = new Uint32Array(cells.length);
    for (let at = 0; at < rows.length; at++) byCell[codes[rows[at]]] += this.weights[rows[at]];
    const counts = new Uint32Array(values.names.length);
    for (let code = 0; code < cells.length; code++) {
      if (values.only[code] !== SEVERAL) counts[values.only[code]] += byCell[code];
      else for (const number of values.ofCell[code]) counts[number] += byCell[code];
    }
    return counts;
  }

  // The same for each combination of values. Only those that are read get their names.
  combinations(names, rows) {
    const columns = names.map((name) => this.columns.get(name));
    const values = columns.map((column) => column.values);
    const counts = new Counts(rows.length);
    const add = (row, depth, key) => {
      if (depth === columns.length) return void counts.add(key, this.weights[row]);
      const { ofCell, keys } = values[depth];
      const numbers = ofCell[columns[depth].codes[row]];
      for (let at = 0; at < numbers.length; at++) add(row, depth + 1, key * keys.length + numbers[at]);
    };
    for (let at = 0; at < rows.length; at++) {
      const row = rows[at];
      let depth = 0;
      let key = 0;
      for (; depth < columns.length; depth++) { // Most cells have one value, and need no branching.
        const number = values[depth].only[columns[depth].codes[row]];
        if (number === SEVERAL) break;
        key = key * values[depth].keys.length + number;
      }
      add(row, depth, key);
    }
    const namesOf = (key) => values.toReversed().map(({ names: own }) => {
      const number = key % own.length;
      key = (key - number) / own.length;
      return own[number];
    }).reverse();
    return { counts, namesOf };
  }
}

// The `limit` largest of [key, count] pairs, without sorting them all.
export function largest(pairs, limit) {
  let [best, least] = [[], 0];
  const trim = () => best.sort((one, two) => two[1] - one[1]).slice(0, limit);
  for (const pair of pairs) {
    if (pair[1] <= least) continue;
    if (best.push(pair) > 2 * limit + 50) {
      best = trim();
      least = best.at(-1)[1];
    }
  }
  return trim();
}
