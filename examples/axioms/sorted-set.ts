// A set of numbers, kept in order. One line is wrong: `path-spectra axioms sorted-set.axioms` finds it.
export class SortedSet {
  private readonly items: number[] = [];

  size(): number {
    return this.items.length;
  }

  has(item: number): boolean {
    return this.items[this.placeOf(item)] === item;
  }

  add(item: number): void {
    const place = this.placeOf(item);
    if (this.items[place] !== item) this.items.splice(place, 0, item);
  }

  remove(item: number): void {
    const place = this.placeOf(item);
    if (this.items[place] !== item) return;
    if (place === 0) {
      this.items.pop();
    } else {
      this.items.splice(place, 1);
    }
  }

  least(): number {
    if (this.items.length === 0) throw new RangeError('the set is empty');
    return this.items[0];
  }

  private placeOf(item: number): number {
    const place = this.items.findIndex((other) => other >= item);
    return place < 0 ? this.items.length : place;
  }
}
