import { addTo } from '../../common/group-by';
import { testDetailsOf } from '../../hooks/runners/test-details';
import { addCount, type PathCounts, toSpectrum } from '../../profile/builder';
import type { Input, Spectrum } from '../../profile/profile';

/** Under node:test a test can hold others. Its spectrum then includes theirs, and it fails when they do. */
export class Subtests {
  private readonly parents = new Map<number, number[]>();
  private readonly children = new Map<number, number[]>();

  constructor(private readonly inputs: Input[]) {
    const byTitles = new Map<string, number[]>();
    const tests = inputs.flatMap((input, index) => {
      const test = testDetailsOf(input);
      return test?.runner === 'node:test' && test.role === 'test'
        ? { index, path: [input.file, ...test.titles] }
        : [];
    });
    for (const { index, path } of tests) addTo(byTitles, JSON.stringify(path), index);
    for (const { index, path } of tests) {
      let parents: number[] | undefined;
      // A suite may stand between a test and its subtest.
      for (let depth = path.length - 1; depth > 1 && !parents; depth--)
        parents = byTitles.get(JSON.stringify(path.slice(0, depth)));
      if (parents) this.parents.set(index, parents);
      for (const parent of parents ?? []) addTo(this.children, parent, index);
    }
  }

  within(test: number): number[] {
    return this.children.get(test)?.flatMap((child) => [child, ...this.within(child)]) ?? [];
  }

  around(test: number): number[] {
    return this.parents.get(test)?.flatMap((parent) => [parent, ...this.around(parent)]) ?? [];
  }

  /** What a test ran besides its subtests, or all that it ran where the two can't be told apart. */
  ownSpectrum(test: number): Spectrum {
    const { inputs } = this;
    const children = this.children.get(test);
    const isClear = (child: number): boolean =>
      !inputs[child].overlapped && this.parents.get(child)!.length === 1;
    if (!children?.every(isClear)) return inputs[test].spectrum;
    const own: PathCounts = new Map();
    for (const each of [test, ...children]) {
      const { ids, counts } = inputs[each].spectrum;
      ids.forEach((id, index) => addCount(own, id, each === test ? counts[index] : -counts[index]));
    }
    return toSpectrum(own);
  }
}
