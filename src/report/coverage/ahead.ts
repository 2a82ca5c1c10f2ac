/** Does the reporters' work while a command still runs, as far as it can be done then. Nobody waits for that time. */
import { loadBundle } from '../../common/load-bundle';
import { pathsOf } from '../../graph/paths';
import type { OnPaths, ProfiledFile } from '../../profile/profile';
import { makeMapsAhead } from './istanbul-maps';
import type { Reporter } from './options';

const OUR_OWN: Reporter[] = ['overview', 'markdown'];

export function prepareReports(included: ProfiledFile[], reporters: Reporter[]): OnPaths {
  const istanbul = reporters.filter((name) => !OUR_OWN.includes(name));
  if (istanbul.some((name) => name !== 'json')) loadBundle('istanbul.cjs');
  for (const file of included) {
    void file.units;
    const maps = istanbul.length > 0 ? makeMapsAhead(file) : undefined;
    if (istanbul.includes('json')) void maps!.json;
  }
  let decoded = 0;
  return ({ files, paths }) => {
    for (; decoded < paths.length; decoded++) {
      const { file, unit, number } = paths[decoded];
      pathsOf(files[file].units[unit]).decode(number);
    }
  };
}
