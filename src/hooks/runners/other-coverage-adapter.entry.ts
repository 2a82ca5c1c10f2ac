/**
 * Another coverage tool in the command would count our probes, so its figures would be wrong and its
 * thresholds would fail. It still starts the tests, but neither reports nor checks.
 */
import { TestLog } from './test-log';

interface JestConfigs {
  globalConfig: { collectCoverage: boolean };
}

export function noteTurnedOff(tool: string): void {
  TestLog.current()?.recorder.note(
    `${tool}'s own coverage was off for this run, as it would count our probes. For reports and thresholds, give \`run\` options such as --reporter and --lines.`,
  );
}

/** `part` names the package that `module` is from. */
export function turnOff(part: string, { exports }: NodeJS.Module): void {
  if (TestLog.current()?.isBusy) return;
  const instead = async (): Promise<void> => noteTurnedOff(part);
  if (part === 'c8') Object.assign(exports, { handler: instead, outputReport: instead });
  else if (part === 'nyc') {
    const standIns = { _maybeInstrumentSource: () => null, report: instead, checkCoverage: instead };
    Object.assign(exports.prototype, standIns);
  } else {
    const readConfigs: (...args: unknown[]) => Promise<JestConfigs> = exports.readConfigs;
    exports.readConfigs = async (...args: unknown[]): Promise<JestConfigs> => {
      const configs = await readConfigs(...args);
      if (!configs.globalConfig.collectCoverage) return configs;
      noteTurnedOff('Jest');
      return { ...configs, globalConfig: Object.freeze({ ...configs.globalConfig, collectCoverage: false }) };
    };
  }
}
