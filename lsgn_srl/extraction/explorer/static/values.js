// What a column's cells count as. A cell such as "Lena; crew" has two values, and spellings that
// differ only in case or accents are one value. docs/counting.md has the whole definition.

export const SEPARATOR = "; ";
export const SEVERAL = -2;

// As `find` does: without case, accents, or a difference between apostrophes.
export function fold(cell) {
  const text = String(cell ?? "").toLowerCase();
  if (!/[\u0080-\uffff]/.test(text)) return text.trim();
  const marksMatter = /[\u0400-\u1dff\u3000-\ud7ff]/.test(text);
  return (marksMatter ? text : text.normalize("NFD").replace(/\p{M}/gu, ""))
    .normalize("NFC")
    .replace(/[’‘ʼ]/g, "'")
    .replaceAll("ς", "σ")
    .trim();
}

export function partsOf(cell) {
  const text = String(cell ?? "").trim();
  return text.includes(SEPARATOR) ? text.split(SEPARATOR).map((part) => part.trim()) : [text];
}

// SQL orders text by code points. JavaScript's own order puts these before those beyond 16 bits.
const sortable = (text) => text.replace(/[\ue000-\uffff]/g, "\ud7ff$&");
const restored = (text) => text.replace(/\ud7ff([\ue000-\uffff])/g, "$1");

// For each folded value, its commonest spelling in these columns.
function usualSpellings(columns) {
  const uses = new Map();
  for (const column of columns) {
    column.parts.forEach((parts, code) => {
      for (const part of parts) uses.set(part, (uses.get(part) ?? 0) + column.uses[code]);
    });
  }
  const usual = new Map();
  for (const [spelling, count] of uses) {
    const key = fold(spelling);
    const best = usual.get(key);
    const lead = best === undefined ? 1 : count - uses.get(best);
    if (lead > 0 || (lead === 0 && sortable(spelling) < sortable(best))) usual.set(key, spelling);
  }
  return usual;
}

// The values that some columns share, numbered in the order of their names. The empty one is last.
export class Values {
  constructor(columns) {
    const named = [...usualSpellings(columns).values()].filter(Boolean);
    this.names = [...named.map(sortable).sort().map(restored), ""];
    this.keys = this.names.map(fold);
    this.numbers = new Map();
    this.keys.forEach((key, number) => {
      this.numbers.set(key, number);
    });
  }

  numberOf(name) {
    return this.numbers.get(fold(name));
  }
}

// Each distinct cell is stored once, and a row has its `code`.
export class Column {
  constructor(cells, codes, uses) {
    Object.assign(this, { cells, codes, uses });
  }

  get parts() {
    this.knownParts ??= this.cells.map(partsOf);
    return this.knownParts;
  }

  get folded() {
    this.knownFolded ??= this.cells.map(fold);
    return this.knownFolded;
  }

  // For each cell the numbers of its values, and its `only` one unless it has several.
  numbered(values) {
    if (this.known?.values !== values) {
      const only = new Int32Array(this.cells.length);
      const lists = new Map();
      this.parts.forEach((parts, code) => {
        only[code] = parts.length > 1 ? SEVERAL : values.numbers.get(this.folded[code]);
        if (parts.length > 1) lists.set(code, [...new Set(parts.map((p) => values.numberOf(p)))]);
      });
      this.known = { values, only, ofCell: (code) => lists.get(code) ?? [only[code]] };
    }
    return this.known;
  }

  // `aliases` maps folded values to their new names.
  renamed(aliases) {
    if (!aliases.size) return this;
    const cells = this.cells.map((cell, code) => {
      if (this.parts[code].length === 1) return aliases.get(this.folded[code]) ?? cell;
      const parts = new Map(this.parts[code].map((part) => [fold(part), part]));
      if (![...parts.keys()].some((key) => aliases.has(key))) return cell;
      const names = Array.from(parts, ([key, part]) => aliases.get(key) ?? part);
      return [...new Set(names)].join(SEPARATOR);
    });
    return new Column(cells, this.codes, this.uses);
  }

  // For each cell, whether it has one of the values or, with "~", holds the text.
  matches(operator, values) {
    const wanted = new Set(values.map(fold));
    const [text] = wanted;
    const { folded, parts } = this;
    const found = new Uint8Array(folded.length);
    for (let code = 0; code < found.length; code++) {
      found[code] =
        operator === "~"
          ? folded[code].includes(text)
          : wanted.has(folded[code]) ||
            (parts[code].length > 1 && parts[code].some((part) => wanted.has(fold(part))));
    }
    return found;
  }
}
