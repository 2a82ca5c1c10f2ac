import { instrument } from '../../src/instrument/instrument';
import { Runtime } from '../../src/runtime/runtime';

/** A runtime for one instrumented file, whose counts come back by unit and path number. */
export function countersInProcess(bases) {
  const inTables = new Map();
  const runtime = new Runtime({
    onFile() {},
    onTablePath: (key, _, table, number) => inTables.set(key, { unit: bases.indexOf(-1 - table), number }),
  });
  const inSlots = (slot) => {
    const base = Math.max(...bases.filter((each) => each <= slot));
    return { unit: bases.indexOf(base), number: slot - base };
  };
  const take = () => {
    const flat = runtime.take();
    return flat.flatMap((key, index) =>
      index % 2 ? [] : { ...(inTables.get(key) ?? inSlots(key)), count: flat[index + 1] },
    );
  };
  return { runtime, take };
}

/** Instruments and runs a script, which may `return` a value. */
export function runInstrumented(source) {
  const { code, units, bases } = instrument(source, 'script.cjs');
  const { runtime, take } = countersInProcess(bases);
  const result = new Function('__cov', code)(runtime);
  return { units, result, take };
}
