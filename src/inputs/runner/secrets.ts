/** Environment values and stdin are never stored, so they are kept out of names and failure messages. */
import { displayPath } from '../../common/files';
import { shorten, spell } from '../file/labels';
import type { PlannedInput } from '../file/plan';
import type { Failure } from '../worker/protocol';

const MAX_DETAIL = 400;
/** Shorter values, such as `1` and `true`, are ordinary words of a message. */
const SHORTEST_SECRET = 6;
/** Settings whose values say nothing private, even when a program quotes only a piece of them. */
const HARMLESS = /^(TZ|LANG|LANGUAGE|LC_\w+|NODE_ENV|CI|NO_COLOR|FORCE_COLOR)$/;

/** Replaces each environment value, in any spelling that we or JSON give it, with its variable's name. */
export function redactor(env: Record<string, unknown>): (text: string) => string {
  const names = new Map<string, string>();
  for (const [name, value] of Object.entries(env)) {
    if (typeof value !== 'string' || value.length < SHORTEST_SECRET) continue;
    const spellings = [value, spell(value).slice(1, -1), JSON.stringify(value).slice(1, -1)];
    const lines = value.split(/\r?\n/).filter(({ length }) => length >= SHORTEST_SECRET);
    for (const secret of [...spellings, ...lines]) if (!names.has(secret)) names.set(secret, name);
  }
  const secrets = [...names].sort(([a], [b]) => b.length - a.length);
  return (text) => secrets.reduce((rest, [secret, name]) => rest.replaceAll(secret, () => `$${name}`), text);
}

export class FailureWriter {
  private readonly redact: (text: string) => string;

  constructor(
    private readonly root: string,
    env: Record<string, unknown> = {},
  ) {
    this.redact = redactor({ ...process.env, ...env });
  }

  /** The program's own words, without secrets. It may quote any piece of what an input gave it, so then all go. */
  detail({ detail }: Failure, input?: Pick<PlannedInput, 'env' | 'stdin'>): string {
    if (!detail) return '';
    const given = Object.entries(input?.env ?? {}).filter(([, value]) => value !== null);
    if (input?.stdin || given.some(([name]) => !HARMLESS.test(name))) {
      return " (the message is withheld, since it may quote the input's env or stdin)";
    }
    const relative = detail.replaceAll(`${this.root}/`, '');
    return `: ${shorten(redactor(input?.env ?? {})(this.redact(relative)).trim(), MAX_DETAIL)}`;
  }

  /** Such as `threw TypeError at age.js:3: x is not a function`. */
  text(failure: Failure, input: PlannedInput): string {
    const { summary, place } = failure;
    const at = place
      ? ` at ${[displayPath(this.root, place.file), place.line].filter(Boolean).join(':')}`
      : '';
    return summary + at + this.detail(failure, input);
  }
}
