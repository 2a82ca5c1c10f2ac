/** "Profile Tests". */
import { command } from '../commands';
import { approveOrigin } from '../running/jobs';
import { chooseTests } from '../running/targets';
import type { Feature } from '../services';
import { present } from '../views/present';

export const profileTests: Feature = (services) => [
  command('profileTests', async () => {
    const { cwd, args } = await chooseTests();
    const { profile } = await services.runner.record({
      title: 'Profiling the tests',
      cwd,
      args: ['run', ...args],
    });
    await approveOrigin(services.context.workspaceState, profile);
    await present(services);
  }),
];
