import type * as Ast from 'oxc-parser';
import { declarationOf, forEachBoundName } from './ast';

type Binding = 'variable' | 'constant' | 'unready';

/** Knows which of a function's own names can be used without a throw, and so without a probe. */
export class Scope {
  /** Inside `with`, any name may be a getter. */
  withDepth = 0;
  /** Set by a direct `eval`, which may declare any variable. */
  hasEval = false;
  private readonly bindings = new Map<string, Binding | undefined>([['undefined', 'constant']]);
  private readonly shadowed: [string, Binding | undefined][] = [];
  /** Parameters, `var`s and function declarations, with how often each name is declared. */
  private readonly hoisted = new Map<string, number>([['arguments', 1]]);

  canRead(name: string): boolean {
    return this.withDepth === 0 && (this.bindings.get(name) ?? 'unready') !== 'unready';
  }

  canWrite(name: string): boolean {
    return this.withDepth === 0 && this.bindings.get(name) === 'variable';
  }

  /** Opens the scope of a list of statements; pass the result to `close`. */
  open(statements: readonly Ast.Node[]): number {
    const depth = this.shadowed.length;
    for (const statement of statements) {
      const node = declarationOf(statement);
      if (node.type === 'VariableDeclaration' && node.kind !== 'var') {
        for (const { id } of node.declarations) this.shadow(id);
      } else if (node.type === 'ClassDeclaration' || node.type === 'TSEnumDeclaration') {
        this.shadow(node.id);
      }
    }
    return depth;
  }

  close(depth: number): void {
    while (this.shadowed.length > depth) this.bindings.set(...this.shadowed.pop()!);
  }

  initialise(pattern: Ast.Node, kind: Ast.VariableDeclarationKind): void {
    forEachBoundName(pattern, (name) => {
      this.bindings.set(name, kind === 'var' || kind === 'let' ? 'variable' : 'constant');
      if (kind === 'var') this.hoist(name);
    });
  }

  hoist(name: string): void {
    this.hoisted.set(name, (this.hoisted.get(name) ?? 0) + 1);
  }

  /** In a block, a function declaration no longer shares its name with others of the function. */
  wouldChangeInBlock(functionName: string): boolean {
    return this.hasEval || this.hoisted.get(functionName)! > 1;
  }

  private shadow(pattern: Ast.Node | null): void {
    forEachBoundName(pattern, (name) => {
      this.shadowed.push([name, this.bindings.get(name)]);
      this.bindings.set(name, 'unready');
    });
  }
}
