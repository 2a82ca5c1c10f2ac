import { type Command, Option } from 'commander';
import type * as Api from '../../api/impact.entry';
import { loadBundle } from '../../common/load-bundle';
import { cancellable } from '../cancellation';
import { addCommand, type CommonOptions, hasColor, print, tell } from '../shell';

interface Options extends CommonOptions {
  run?: boolean;
  sources?: boolean;
  subset?: Api.Criterion;
  order?: Api.Criterion;
}

export function addImpact(program: Command): void {
  const byCoverage = (flags: string, description: string): Option =>
    new Option(flags, description).choices(['statements', 'branches', 'paths']).conflicts('run');
  addCommand(program, 'impact', 'show the changes since the profile, and the inputs that they affect')
    .option('--run', 'run those inputs, update the profile, and name the changes that broke any')
    .option('--sources', "with --json, add the changed files' earlier text")
    .addOption(
      byCoverage('--subset <coverage>', 'instead, list few inputs that keep this coverage').conflicts(
        'order',
      ),
    )
    .addOption(
      byCoverage('--order <coverage>', 'instead, list all inputs in the order that gains it fastest'),
    )
    .action(async (options: Options) => {
      const api = loadBundle<typeof Api>('impact.cjs');
      const style = { color: hasColor() };
      const criterion = options.subset ?? options.order;
      if (criterion) {
        const list = (options.subset ? api.smallestSubset : api.orderByCoverage)(
          api.openProfile(options),
          criterion,
        );
        print(options, list, () => api.coverageOrderText(list));
      } else if (options.run) {
        const onSelected = ({ affected, total }: Api.Impact): void =>
          tell(`${affected.length} affected, of ${total} in the profile.`);
        const stdout = options.json ? 'stderr' : undefined;
        const result = await cancellable((signal) =>
          api.runAffected({ ...options, stdout, signal, onSelected }),
        );
        if (!result) return;
        print(options, result, () => api.impactRunText(result, style));
        process.exitCode = result.status;
      } else {
        const result = api.impact(options);
        print(options, result, () => api.impactText(result, style));
      }
    });
}
