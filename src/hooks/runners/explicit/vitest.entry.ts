/** For a Vitest configuration: `plugins: [pathSpectra()]`. Outside a recording the plugin does nothing. */
export { pathSpectra } from '../vitest-plugin';
