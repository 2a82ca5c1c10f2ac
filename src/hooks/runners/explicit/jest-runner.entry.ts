/** For Jest's `testRunner`. */
import { followed, type TestRunner } from '../jest-circus';
import { requireFromProject } from './require-from-project';

const runFile: TestRunner = (...args) => {
  const { rootDir } = args[1] as { rootDir: string };
  return followed(requireFromProject<TestRunner>('jest-circus/runner', rootDir))(...args);
};

export default runFile;
