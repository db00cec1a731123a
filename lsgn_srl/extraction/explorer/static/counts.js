// Counts by whole numbers of any size. With some 300,000 keys, a Map is too slow for a click.

export class Counts {
  constructor(expected) {
    this.size = 0;
    this.allocate(2 ** Math.ceil(Math.log2(1.5 * expected + 2)));
  }

  // A slot whose count is 0 is free.
  allocate(slots) {
    [this.keys, this.counts] = [new Float64Array(slots), new Uint32Array(slots)];
  }

  slotOf(key) {
    const { keys, counts } = this;
    const mixed = Math.imul(key ^ Math.imul(key / 2 ** 32, 0x85ebca6b), 0x9e3779b1);
    let slot = mixed >>> (Math.clz32(keys.length) + 1);
    while (counts[slot] && keys[slot] !== key) slot = (slot + 1) & (keys.length - 1);
    return slot;
  }

  get(key) {
    return this.counts[this.slotOf(key)];
  }

  add(key, count) {
    const slot = this.slotOf(key);
    if (count && !this.counts[slot]) this.size += 1;
    this.keys[slot] = key;
    this.counts[slot] += count;
    if (this.size > 0.75 * this.keys.length) this.grow();
  }

  grow() {
    const { keys, counts } = this;
    this.size = 0;
    this.allocate(2 * keys.length);
    counts.forEach((count, slot) => count && this.add(keys[slot], count));
  }

  // As [key, count]. Of equal counts, the lowest keys come first, whatever their slots.
  largest(limit) {
    const { keys, counts } = this;
    let [best, last] = [[], [Infinity, 1]];
    const trim = () => best.sort((one, two) => two[1] - one[1] || one[0] - two[0]).slice(0, limit);
    for (let slot = 0; slot < keys.length; slot++) {
      if (counts[slot] < last[1] || (counts[slot] === last[1] && keys[slot] > last[0])) continue;
      if (best.push([keys[slot], counts[slot]]) > 2 * limit + 50) {
        best = trim();
        last = best.at(-1);
      }
    }
    return trim();
  }

  // How many keys are in either.
  sizeWith(other) {
    return this.counts.reduce((size, count, slot) => size + (count && !other.get(this.keys[slot])), other.size);
  }
}
