import type * as Ast from 'oxc-parser';
import { declarationOf, forEachBoundName } from './ast';

type Binding = 'variable' | 'constant' | 'unready';

/** Knows which of a function's own names can be used without a throw, and so without a probe. */
export class Scope {
  /** Inside `with`, any name may be a getter. */
  withDepth = 0;
  /** Set by a direct `eval`, which may declare any variable. */
  hasEval = false;
  private readonly bindings = new Map<string, Binding | undefined>();
  private readonly shadowed: { name: string; binding: Binding | undefined }[] = [];
  /** Parameters, `var`s and function declarations, each as often as it is declared. */
  private readonly hoisted = ['arguments'];

  canRead(name: string): boolean {
    if (this.withDepth > 0) return false;
    const binding = this.bindings.get(name);
    return binding === undefined ? name === 'undefined' : binding !== 'unready';
  }

  canWrite(name: string): boolean {
    return this.withDepth === 0 && this.bindings.get(name) === 'variable';
  }

  /** Opens the scope of a list of statements; pass the result to `close`. */
  open(statements: readonly Ast.Node[]): number {
    const depth = this.shadowed.length;
    for (let index = 0; index < statements.length; index++) {
      const node = declarationOf(statements[index]);
      if (node.type === 'VariableDeclaration' && node.kind !== 'var') {
        for (const { id } of node.declarations) this.shadow(id);
      } else if (node.type === 'ClassDeclaration' || node.type === 'TSEnumDeclaration') {
        this.shadow(node.id);
      }
    }
    return depth;
  }

  close(depth: number): void {
    while (this.shadowed.length > depth) {
      const { name, binding } = this.shadowed.pop()!;
      this.bindings.set(name, binding);
    }
  }

  initialise(pattern: Ast.Node, kind: Ast.VariableDeclarationKind): void {
    forEachBoundName(pattern, (name) => {
      this.bindings.set(name, kind === 'var' || kind === 'let' ? 'variable' : 'constant');
      if (kind === 'var') this.hoist(name);
    });
  }

  hoist(name: string): void {
    this.hoisted.push(name);
  }

  /** In a block, a function declaration no longer shares its name with others of the function. */
  wouldChangeInBlock(functionNames: string[]): boolean {
    if (this.hasEval) return true;
    const counts = new Map<string, number>();
    for (const name of this.hoisted) counts.set(name, (counts.get(name) ?? 0) + 1);
    return functionNames.some((name) => counts.get(name)! > 1);
  }

  private shadow(pattern: Ast.Node | null): void {
    forEachBoundName(pattern, (name) => {
      this.shadowed.push({ name, binding: this.bindings.get(name) });
      this.bindings.set(name, 'unready');
    });
  }
}
