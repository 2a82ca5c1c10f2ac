import { readAliases, readSignatures } from './declarations';
import { type Entry, readEntries, type VariableDeclaration } from './entries';
import {
  AXIOM_FILE_KINDS,
  type AxiomProblem,
  type AxiomTexts,
  SourceFile,
  TooManyProblems,
} from './problems';
import { Resolver, type Scope } from './resolver';
import type { Axiom, Specification } from './specification';
import { Types } from './types';

const MAX_CHARACTERS = 2_000_000;

export interface Checked {
  /** By file, then by position. */
  problems: AxiomProblem[];
  /** Present when there is no problem. */
  specification?: Specification;
}

/** Reads the four files and finds everything that is wrong with them, without running anything. */
export function check(texts: AxiomTexts): Checked {
  const files = AXIOM_FILE_KINDS.map((kind) => new SourceFile(kind, texts[kind]));
  const huge = files.find(({ text }) => text.length > MAX_CHARACTERS);
  huge?.report({ start: 0, end: 0 }, `the file is longer than the limit of ${MAX_CHARACTERS} characters.`);
  let specification: Specification | undefined;
  try {
    if (!huge) specification = specify(files);
  } catch (error) {
    if (!(error instanceof TooManyProblems)) throw error;
  }
  const problems = files.flatMap((file) =>
    file.problems.sort((a, b) => a.line - b.line || a.column - b.column),
  );
  return problems.length > 0 ? { problems } : { problems, specification };
}

function specify([axiomFile, signatureFile, aliasFile, vectorFile]: SourceFile[]): Specification {
  const signatures = readSignatures(signatureFile);
  const aliases = readAliases(aliasFile);
  const types = new Types([...signatures.values()].flat(), aliases, aliasFile);
  for (const { name, literal } of aliases.values()) {
    for (const { returns, parameters } of (literal && signatures.get(name.text)) ?? []) {
      const fits = !parameters && types.resultOf('==', [{ type: returns }, { ...literal!, isLiteral: true }]);
      const declared = parameters ? 'an operation' : returns;
      if (!fits && (parameters || types.isPrimitive(returns))) {
        aliasFile.report(
          name,
          `type clash: "${name.text}" is ${literal!.type} here, but ${declared} by its signature.`,
        );
      }
    }
  }

  const isType = (name: string): boolean => types.has(name);
  const readVectors = readEntries(vectorFile, isType);
  for (const { type } of readVectors.declarations)
    vectorFile.report(type, "a vector can't have free variables.");
  const vectorEntries = withoutDuplicates(readVectors.entries, vectorFile, 'vector');
  const files = { signatures: signatureFile, vectors: vectorFile };
  const resolver = new Resolver({ files, signatures, aliases, types, vectors: vectorEntries });
  const vectorsByType = new Map<string, number[]>();
  const vectors = vectorEntries.flatMap(({ name, isBraced }, index) => {
    const typed = resolver.vector(index);
    if (!typed) return [];
    if (!vectorsByType.get(typed.type)?.push(index)) vectorsByType.set(typed.type, [index]);
    return { name: name.text, term: typed.term, isShared: isBraced };
  });

  const { entries, declarations } = readEntries(axiomFile, isType);
  // A broken vector has no type, so it may be the one that seems to be missing.
  const hasVectors = (type: string): boolean => vectorsByType.has(type) || vectorFile.problems.length > 0;
  const variables = variableTypes(declarations, axiomFile, types, hasVectors);
  if (entries.length === 0 && axiomFile.problems.length === 0) {
    axiomFile.report({ start: 0, end: 0 }, 'there is no axiom in this file.');
  }
  withoutDuplicates(entries, axiomFile, 'axiom');
  const axioms = entries.flatMap(({ name, expression }): Axiom[] => {
    const scope: Scope = { file: axiomFile, variables, used: new Map() };
    const typed = expression && resolver.resolve(expression, scope);
    if (!typed) return [];
    if (types.baseOf(typed.type) !== 'boolean') {
      axiomFile.report(expression, `an axiom must be boolean, but "${name.text}" is ${typed.type}.`);
    }
    const used = [...scope.used.keys()].map((name) => ({
      name,
      vectors: vectorsByType.get(variables.get(name)!) ?? [],
    }));
    const tests = used.reduce((product, variable) => product * variable.vectors.length, 1);
    return [{ name: name.text, line: axiomFile.lineOf(name), term: typed.term, variables: used, tests }];
  });
  return { axioms, vectors, members: resolver.members };
}

function withoutDuplicates(entries: Entry[], file: SourceFile, noun: string): Entry[] {
  const firsts = new Map<string, Entry>();
  for (const entry of entries) {
    const { name } = entry;
    const first = firsts.get(name.text);
    if (!first) firsts.set(name.text, entry);
    else file.report(name, `duplicate ${noun}: "${name.text}" is also on line ${file.lineOf(first.name)}.`);
  }
  return [...firsts.values()];
}

function variableTypes(
  declarations: VariableDeclaration[],
  file: SourceFile,
  types: Types,
  hasVectors: (type: string) => boolean,
): Scope['variables'] {
  const variables: Scope['variables'] = new Map();
  const firsts = new Map<string, VariableDeclaration>();
  for (const declaration of declarations) {
    const { type, name } = declaration;
    const span = { start: type.start, end: name.end };
    const first = firsts.get(name.text)?.type;
    if (!types.has(type.text)) {
      file.report(type, `unknown type "${type.text}": no signature names it.`);
      if (!first) variables.set(name.text, undefined);
    } else if (!first) {
      firsts.set(name.text, declaration);
      variables.set(name.text, type.text);
      if (!hasVectors(type.text))
        file.report(span, `the type ${type.text} of "${name.text}" has no vectors.`);
    } else if (first.text !== type.text) {
      file.report(
        span,
        `retyped variable: "${name.text}" is ${type.text} here, but ${first.text} on line ${file.lineOf(first)}. A variable has one type in the whole file.`,
      );
    }
  }
  return variables;
}
