/**
 * Chains such as `this.items.get(key).count`. Probes on the first link go before the whole chain, and a
 * callee keeps its text where it can, since V8 quotes that text in "... is not a function".
 */
import type * as Ast from 'oxc-parser';
import { METHOD_EFFECTS, type SiteInfo } from '../../runtime/shared/table';
import { isAnonymousDefinition, unwrapped } from '../../syntax/ast';
import { isFunction } from './bindings';
import { type MethodCall, visitCall, visitUnobserved } from './calls';
import type { Context, Fill } from './context';
import { readOfName, visit } from './expressions';
import { visitFunction } from './functions';
import { declaresExports, defineLocalObject, describeObject, memberName } from './objects';

type Link = Ast.MemberExpression | Ast.CallExpression;
type SiteNames = Pick<SiteInfo, 'label' | 'declared' | 'key' | 'via'>;

export interface ChainOptions {
  /** The chain only leads to a collection's contents. */
  isQuiet?: boolean;
  /** The fields that are taken from its value. */
  fields?: SiteInfo['fields'];
  /** Its last member is assigned to. The probes that must run first are added to `hoists`. */
  target?: { hoists: string[]; isAlsoRead: boolean };
}

export interface ChainResult {
  /** The site of its last read. */
  site?: number;
  /** If it ends in a map's `get`, that call's site. */
  lookup?: number;
  /** For a target: the temporaries that hold its object and key, and what its site must know. */
  reference?: { object: string; key?: string; names: SiteNames };
}

/** Globals that hold the program's own state. The others, such as `Math` and `process`, are left alone. */
const STATEFUL_GLOBALS = new Set(['globalThis', 'global', 'exports']);
const STATELESS_ROOT = /^(Super|MetaProperty|Literal|TemplateLiteral|ArrayExpression)$/;

const innerOf = (link: Link): Ast.Node => (link.type === 'CallExpression' ? link.callee : link.object);

export function visitChain(context: Context, top: Ast.Node, options: ChainOptions = {}): ChainResult {
  return declaresExports(context, top) ? {} : new Chain(context, top, options).visit();
}

class Chain {
  private readonly links: Link[] = [];
  private readonly root: Ast.Node;
  private readonly hoists: string[];
  private readonly fillTop: Fill;
  private readonly fillObjects: Fill[] = [];
  private readonly result: ChainResult = {};
  private method: MethodCall | undefined;

  constructor(
    private readonly context: Context,
    top: Ast.Node,
    private readonly options: ChainOptions,
  ) {
    this.hoists = options.target?.hoists ?? [];
    this.fillTop = context.reserve(top);
    let node = unwrapped(top);
    for (
      ;
      node.type === 'MemberExpression' || node.type === 'CallExpression';
      node = unwrapped(innerOf(node))
    ) {
      this.links.push(node);
      this.fillObjects.push(context.reserve(innerOf(node)));
    }
    this.links.reverse();
    this.fillObjects.reverse();
    this.root = node;
  }

  visit(): ChainResult {
    const { context, root, hoists, result } = this;
    let isObservable = this.visitRoot();
    let mayHoist = this.hasPlainRoot || isFunction(root);
    // Parentheses round an optional link would end its short circuit, unless the next link is optional too.
    let isOptional = false;
    this.links.forEach((link, at) => {
      const via = result.site;
      result.site = result.lookup = undefined;
      const mayWrap = !isOptional || link.optional;
      isOptional ||= link.optional;
      if (link.type === 'CallExpression') {
        visitCall(context, link, this.method, mayHoist ? hoists : undefined);
        if (memberName(context, link.callee) === 'get') result.lookup = this.method?.site;
        this.method = undefined;
        mayHoist = false;
        isObservable = true;
        return;
      }
      const key = memberName(context, link);
      isObservable &&= key !== 'prototype' && key !== 'constructor';
      isObservable &&= !isAnonymousDefinition(link.object) && !isAnonymousDefinition(link.property);
      if (isObservable && mayWrap)
        this.observe(link, at, { ...describeObject(context, link.object), key, via });
      if (link.computed && link.property.type === 'Identifier' && this.isQuoted(at)) {
        const read = readOfName(context, link.property, {});
        if (read && mayHoist && !isOptional) hoists.push(`${read.probe})`);
      } else if (link.computed) visit(context, link.property);
      mayHoist &&= !link.computed;
    });
    if (!this.options.target && hoists.length > 0) this.fillTop(`(${hoists.join()},`, ')');
    return result;
  }

  private get hasPlainRoot(): boolean {
    return this.root.type === 'ThisExpression' || this.root.type === 'Identifier';
  }

  /** Gives whether the root may hold the program's state. */
  private visitRoot(): boolean {
    const { context, root } = this;
    if (root.type === 'Identifier') {
      const read = readOfName(context, root, this.flagsBefore(0));
      if (read) this.hoists.push(`${read.probe})`);
      this.result.site = read?.site;
      return context.bindings.of.has(root) || STATEFUL_GLOBALS.has(root.name);
    }
    if (isFunction(root)) visitFunction(context, root, { role: 'invoked' });
    else visitUnobserved(context, root);
    return !STATELESS_ROOT.test(root.type);
  }

  private observe(link: Ast.MemberExpression, at: number, names: SiteNames): void {
    const { context, links, hoists, result } = this;
    const next = links[at + 1];
    /** A plain root can be named again, so its probes need no wrap. */
    const root = at === 0 && this.hasPlainRoot ? context.textOf(this.root) : undefined;
    const wrapObject = (open: string): void =>
      void (root ? hoists.push(`${open}${root})`) : this.fillObjects[at](open, ')'));
    const holdObject = (open = '('): string => {
      const name = context.body.temporary();
      wrapObject(`${open}${name}=`);
      return name;
    };
    const read = (method: string): string => {
      result.site = context.site(link.property, { ...names, ...this.flagsBefore(at + 1) });
      return `${context.call(method)}${result.site},`;
    };

    if (next?.type === 'CallExpression') {
      if (!this.isMethod(at)) return;
      const { length: arity } = next.arguments;
      const isUpdate =
        names.key === 'set' &&
        arity === 2 &&
        context.textOf(next.arguments[1]).includes(`${context.textOf(link.object)}.get(`);
      const isDereferenced = names.key === 'get' && !context.decision && !links[at + 2]?.optional;
      const site = context.site(link.property, {
        ...names,
        arity,
        isUpdate: isUpdate || undefined,
        isDereferenced: isDereferenced || undefined,
      });
      if (arity === 0) wrapObject(`${context.call('bareMethod')}${site},`);
      else this.method = { site, object: holdObject() };
      if (at === 0) defineLocalObject(context, this.root);
    } else if (this.options.target && !next) {
      const { isAlsoRead } = this.options.target;
      const object = holdObject(isAlsoRead && !link.computed ? read('read') : undefined);
      const key = link.computed ? context.body.temporary() : undefined;
      if (key)
        context.reserve(link.property)(
          isAlsoRead ? `${key}=${read('readAt')}${object},(` : `${key}=(`,
          isAlsoRead ? '))' : ')',
        );
      result.reference = { object, key, names };
      if (at === 0) defineLocalObject(context, this.root);
    } else if (!link.computed) {
      if (root || !this.isQuoted(at)) wrapObject(read('read'));
    } else if (!this.isQuoted(at)) {
      context.reserve(link.property)(`${read('readAt')}${root ?? holdObject()},(`, '))');
    } else if (root && !link.optional && context.bindings.of.has(link.property)) {
      hoists.push(`${read('readAt')}${root},${context.textOf(link.property)})`);
    }
  }

  private isMethod(at: number): boolean {
    return (
      this.links[at + 1]?.type === 'CallExpression' &&
      METHOD_EFFECTS.has(memberName(this.context, this.links[at]) ?? '')
    );
  }

  /** True if the link is part of a callee whose text no other probe changes. */
  private isQuoted(at: number): boolean {
    const later = this.links.slice(at + 1);
    return (
      later.some(({ type }) => type === 'CallExpression') &&
      !later.some((_, index) => this.isMethod(at + 1 + index))
    );
  }

  /** How the value before link `at` is used. */
  private flagsBefore(at: number): Pick<SiteInfo, 'isQuiet' | 'isDereferenced' | 'fields'> {
    const link = this.links[at];
    if (!link) return { isQuiet: this.options.isQuiet, fields: this.options.fields };
    const isContents =
      this.isMethod(at) ||
      (link.type === 'MemberExpression' && link.computed) ||
      /^(length|size)$/.test(memberName(this.context, link) ?? '');
    return {
      fields: [memberName(this.context, link)],
      isQuiet: isContents || undefined,
      isDereferenced: (!link.optional && !this.context.decision) || undefined,
    };
  }
}
