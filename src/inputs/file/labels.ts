import { basename } from 'node:path';
import { inspect } from 'node:util';

const MAX_LABEL = 200;

export function shorten(text: string, limit: number): string {
  return text.length > limit ? `${text.slice(0, limit - 1)}…` : text;
}

/** A value on one line. Long text stays whole, so that a secret in it can still be found and removed. */
export function spell(value: unknown): string {
  if (value instanceof Error) return `${value.name}(${spell(value.message)})`;
  return inspect(value, {
    breakLength: Infinity,
    compact: true,
    depth: 4,
    maxArrayLength: 20,
    maxStringLength: null,
  });
}

/** `./age.js#describe` as its two parts. Without an export, the default one is meant. */
export function splitFunction(target: string): { specifier: string; exportName: string } {
  const at = target.lastIndexOf('#');
  if (at <= 0) return { specifier: target, exportName: 'default' };
  return { specifier: target.slice(0, at), exportName: target.slice(at + 1) || 'default' };
}

export function wordOf(value: unknown): string {
  return typeof value === 'object' && value !== null ? JSON.stringify(value) : String(value);
}

export interface Labelled {
  function?: string;
  command?: string[];
}

/** What an input without a name is called: `describe(1950, 1999)`, or `cli.js --year 1999`. */
export function labelOf(file: Labelled, spelledArgs: string[]): string {
  if (file.command) return [file.command.at(-1), ...spelledArgs].join(' ');
  const { specifier, exportName } = splitFunction(file.function ?? 'run');
  const callee = exportName === 'default' ? basename(specifier).replace(/\.\w+$/, '') : exportName;
  return `${callee}(${spelledArgs.join(', ')})`;
}

export function spellArgs(file: Labelled, args: unknown[]): string[] {
  if (!file.command) return args.map(spell);
  return args.map(wordOf).map((word) => (/^[^\s"']+$/.test(word) ? word : JSON.stringify(word)));
}

/** Keeps names apart: a made-up name in the whole file, a given one in its set. */
export class Namer {
  private readonly uses = new Map<string, number>();

  name(set: string, given: string | undefined, label: () => string): string {
    const base = given ?? shorten(label(), MAX_LABEL);
    const scope = given === undefined ? '' : set;
    for (;;) {
      const use = this.use(`${scope}\0${base}`);
      const name = use === 1 ? base : `${base} #${use}`;
      if (this.use(`\0\0${set}\0${name}`) === 1) return name;
    }
  }

  private use(key: string): number {
    const count = (this.uses.get(key) ?? 0) + 1;
    this.uses.set(key, count);
    return count;
  }
}
