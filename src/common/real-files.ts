/** mock-fs and its like replace the native functions under `fs`, so holding on to those of `fs` is not enough. */
type Natives = Record<string, unknown>;

const { assign } = Object;
let binding: Natives | undefined;
let originals: Natives;

/** Call before the user's program runs, with the native part of `fs`. */
export function rememberRealFiles(natives: object): void {
  binding = natives as Natives;
  originals = {};
  for (const name in binding) if (typeof binding[name] === 'function') originals[name] = binding[name];
}

export function withRealFiles<T>(action: () => T): T {
  if (!binding || binding.open === originals.open) return action();
  const theirs: Natives = {};
  for (const name in originals) theirs[name] = binding[name];
  assign(binding, originals);
  try {
    return action();
  } finally {
    assign(binding, theirs);
  }
}
