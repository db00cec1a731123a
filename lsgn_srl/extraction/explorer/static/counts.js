// Events by a tuple of values and by stance. With 300,000 tuples, a Map is too slow for a click.

// An event whose stance is not known counts with those that happened.
export const STANCES = ["happened", "denied", "intended", "possible", "asked", "other"];
const KINDS = STANCES.length;

// The entries are numbered as they are first met. `slots` is a hash table of those numbers plus 1.
export class Counts {
  constructor(width, expected) {
    Object.assign(this, { width, size: 0, tuples: [], counts: [] });
    this.allocate(expected + 1);
  }

  allocate(capacity) {
    const { tuples, counts } = this;
    this.capacity = capacity;
    this.tuples = new Int32Array(capacity * this.width);
    this.counts = new Uint32Array(capacity * KINDS);
    this.slots = new Int32Array(2 ** Math.ceil(Math.log2(1.5 * capacity + 1)));
    this.tuples.set(tuples);
    this.counts.set(counts);
    for (let entry = 0; entry < this.size; entry++) {
      this.slots[this.slotOf(this.tupleOf(entry))] = entry + 1;
    }
  }

  slotOf(tuple) {
    const { width, slots, tuples } = this;
    let hash = 0;
    for (let at = 0; at < width; at++) {
      hash = Math.imul(hash ^ (hash >>> 15) ^ tuple[at], 0x9e3779b1);
    }
    for (let slot = hash >>> (Math.clz32(slots.length) + 1); ; slot = (slot + 1) % slots.length) {
      if (!slots[slot]) return slot;
      const start = (slots[slot] - 1) * width;
      let same = 0;
      while (same < width && tuples[start + same] === tuple[same]) same++;
      if (same === width) return slot;
    }
  }

  add(tuple, stance, weight) {
    if (this.size === this.capacity) this.allocate(2 * this.capacity);
    const slot = this.slotOf(tuple);
    if (!this.slots[slot]) {
      for (let at = 0; at < this.width; at++) this.tuples[this.size * this.width + at] = tuple[at];
      this.slots[slot] = ++this.size;
    }
    this.counts[(this.slots[slot] - 1) * KINDS + stance] += weight;
  }

  tupleOf(entry) {
    return this.tuples.subarray(entry * this.width, (entry + 1) * this.width);
  }

  // One number for each of `STANCES`.
  byStance(tuple) {
    const entry = this.slots[this.slotOf(tuple)] - 1;
    return entry < 0
      ? STANCES.map(() => 0)
      : [...this.counts.subarray(entry * KINDS, (entry + 1) * KINDS)];
  }

  notHappened(entry) {
    let sum = 0;
    for (let stance = 1; stance < KINDS; stance++) sum += this.counts[entry * KINDS + stance];
    return sum;
  }

  // The order of `lsgn-srl count`: by the first `grouped` values, by counts, and then by names.
  compare(one, two, grouped) {
    const { width, tuples, counts } = this;
    for (let at = 0; at < grouped; at++) {
      const gap = tuples[one * width + at] - tuples[two * width + at];
      if (gap) return gap;
    }
    let gap =
      counts[two * KINDS] - counts[one * KINDS] || this.notHappened(two) - this.notHappened(one);
    for (let at = grouped; !gap && at < width; at++) {
      gap = tuples[one * width + at] - tuples[two * width + at];
    }
    return gap;
  }

  // The first tuples in that order, without sorting them all.
  first(limit, grouped = 0) {
    const compare = (one, two) => this.compare(one, two, grouped);
    let [best, last] = [[], -1];
    for (let entry = 0; entry < this.size; entry++) {
      if (last >= 0 && compare(entry, last) > 0) continue;
      if (best.push(entry) > 2 * limit + 50) {
        best = best.sort(compare).slice(0, limit);
        last = best.at(-1);
      }
    }
    return best
      .sort(compare)
      .slice(0, limit)
      .map((entry) => this.tupleOf(entry));
  }
}

export const totalOf = (counts) => counts.reduce((sum, count) => sum + count, 0);
