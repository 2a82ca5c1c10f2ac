import type { Command } from 'commander';
import type { Comparison } from '../../api';
import { UsageError } from '../../common/usage-error';
import { wholeNumber } from '../arguments';
import { cancellable } from '../cancellation';
import { addCommand, type CommonOptions, hasColor, loadApi, print } from '../shell';

interface Options extends CommonOptions {
  top?: number;
  base?: string;
}

const PIECE = 100;

export function addCompare(program: Command): void {
  addCommand(program, 'compare', "show where set B's behaviour parts from set A's")
    .argument('[A]', 'the set to compare against (default: the first named set, else passed)')
    .argument('[B]', 'the set to explain (default: the second named set, else failed)')
    .option('--top <n>', 'how many findings and suspects the text lists (default: 5)', wholeNumber)
    .option('--base <ref>', 'compare with the same inputs at a git revision')
    .action(async (a: string | undefined, b: string | undefined, options: Options) => {
      const color = hasColor();
      if (options.base !== undefined) {
        if (a !== undefined) throw new UsageError('--base compares two versions, so it takes no set names.');
        return compareWithBase({ ...options, base: options.base }, color);
      }
      if (a !== undefined && b === undefined) {
        throw new UsageError(`compare takes two sets or none, but only "${a}" was given.`);
      }
      const { openProfile, compare, comparisonText } = loadApi();
      const profile = openProfile(options);
      const comparison = compare({ sets: a === undefined ? undefined : [a, b!] }, profile);
      if (options.json) return printInPieces(comparison);
      process.stdout.write(comparisonText(profile, comparison, { top: options.top, color }));
    });
}

async function compareWithBase(options: Options & { base: string }, color: boolean): Promise<void> {
  const { compareBase, baseComparisonText } = loadApi();
  await cancellable(async (signal) => {
    const result = await compareBase({ ...options, signal });
    print(options, result, () => baseComparisonText(result, { color }));
  });
}

/** One finding or suspect a line: as one string, a large comparison would take hundreds of megabytes. */
async function printInPieces({ divergences, suspects, ...rest }: Comparison): Promise<void> {
  const write = (text: string): Promise<unknown> => new Promise((done) => process.stdout.write(text, done));
  await write(JSON.stringify(rest, null, 2).slice(0, -'\n}'.length));
  for (const [key, items] of Object.entries({ divergences, suspects })) {
    await write(`,\n  "${key}": [`);
    for (let from = 0; from < items.length; from += PIECE) {
      const lines = items.slice(from, from + PIECE).map((item) => `\n    ${JSON.stringify(item)}`);
      await write((from > 0 ? ',' : '') + lines.join(','));
    }
    await write('\n  ]');
  }
  await write('\n}\n');
}
