import type { Span } from '../common/lines';
import { RUNTIME } from '../runtime/names';
import type { Site } from '../syntax/plan';
import { assignment, stringLiteral, type Wrap } from './edits';

/** From the outside in, for wraps round the same text. */
export enum Layer {
  File,
  Unit,
  Scope,
  Braces,
  List,
  Statement,
  Semicolon,
  Expression,
}

/** More than twice the wraps that fit in memory, while depths stay small integers, which V8 need not box. */
const PER_LAYER = 2 ** 27;

export interface Temporary {
  name: string;
  /** A variable of the module would keep the value alive, so it is avoided where it can be. */
  isLocal: boolean;
}

/** Puts probes into the text, each in the way that its site allows. */
export class Placer {
  readonly wraps: Wrap[] = [];
  private readonly braced = new Set<number>();

  /** Within a layer, what is added later runs later: a later opening goes inside, a later closing outside. */
  wrap({ start, end }: Span, layer: Layer, open: string, close = ''): void {
    const order = close === '' ? this.wraps.length : -this.wraps.length;
    this.wraps.push({ start, end, open, close, depth: layer * PER_LAYER + order });
  }

  /** `probe` is an expression; at the sites of statements it may also be statements. */
  place(site: Site, probe: string, temporary: Temporary, counters: string): void {
    const { bareBody } = site;
    if (bareBody && !this.braced.has(bareBody.start)) {
      this.braced.add(bareBody.start);
      this.wrap(bareBody, Layer.Braces, '{', '}');
    }
    const value = temporary.name;
    switch (site.kind) {
      case 'statement':
        return this.wrap(site, Layer.Statement, `${probe};`);
      case 'first':
        return this.wrap(site, Layer.List, `${probe};`);
      case 'last':
        return this.wrap(site, Layer.List, '', `${probe};`);
      case 'before':
        return this.around(site, `(${probe},`, ')');
      case 'after':
        // Assigning a function would name it after the variable.
        if (site.followsFunction || !temporary.isLocal) return this.around(site, '(0,[(', `),${probe}][0])`);
        return this.around(site, `(${assignment(value, '')}(`, `),${probe},${value})`);
      case 'truthy':
        return this.around(site, '((', `)&&(${probe},1))`);
      case 'falsy':
        return this.around(site, '((', `)||(${probe},0))`);
      case 'truthy-value':
        return this.around(site, `((${assignment(value, '')}`, `)&&(${probe},${value}))`);
      case 'present':
        return this.around(
          site,
          `(${assignment(value, '')}(${site.followsFunction ? '0,' : ''}`,
          `),${value}==null||(${probe}),${value})`,
        );
      case 'operand':
        return this.wrap(site, Layer.Expression, `(${probe},void 0)`);
      case 'arguments':
        return this.wrap(site, Layer.Expression, `...(${probe},${counters}.none)`);
      case 'field':
        return this.wrap(site, Layer.Statement, `;#${RUNTIME}${site.start}=(${probe});`);
      case 'static-field':
        return this.wrap(site, Layer.Statement, `;static{${probe}}`);
    }
  }

  /** Wraps an expression. An anonymous function gets the name that it was due from a property of that name. */
  around(site: Site, open: string, close: string): void {
    if (site.name === undefined) return this.wrap(site, Layer.Expression, open, close);
    const text = stringLiteral(site.name);
    const key = site.name === '__proto__' ? `[${text}]` : text;
    this.wrap(site, Layer.Expression, `${open}{${key}:`, `}[${text}]${close}`);
  }
}
