/** Test files have no probes, so their tests are found in the text. */
import type { SourceFile } from './source-file';
import { chainOf, isFunction, stringIn, type Tree } from './tree';

const TEST = /^(it|test|specify)$/;
const SUITE = /^(describe|context|suite)$/;
const HOOK = /^(before|after|setup|teardown|suiteSetup|suiteTeardown)(Each|All)?$/;

/** The words of `test.concurrent.each(rows)`, say, for a call that is given a function. */
function wordsOf(call: Tree): string[] {
  if (call.type !== 'CallExpression') return [];
  let callee = call.kids[0];
  while (callee.type === 'CallExpression' || callee.type === 'TaggedTemplateExpression')
    callee = callee.kids[0];
  return chainOf(callee).map((word) => word ?? '');
}

function takesFunction({ kids }: Tree): boolean {
  return kids.length > 2 && (kids.some(isFunction) || stringIn(kids[1]) !== undefined);
}

export function isSuiteCall(call: Tree): boolean {
  return wordsOf(call).some((word) => SUITE.test(word)) && takesFunction(call);
}

export function isHookCall(call: Tree): boolean {
  return wordsOf(call).some((word) => HOOK.test(word)) && call.kids.length > 1;
}

export function isTestCall(call: Tree): boolean {
  return (
    wordsOf(call).some((word) => TEST.test(word)) &&
    takesFunction(call) &&
    !isSuiteCall(call) &&
    !isHookCall(call)
  );
}

/** Undefined where the title is worked out as the file runs. */
export function titleOf(call: Tree): string | undefined {
  return wordsOf(call).some((word) => word === 'each' || word === 'for') ? undefined : stringIn(call.kids[1]);
}

/** The tests that a file spells out, each with its suites' titles and then its own. */
export function testsIn(file: SourceFile): { titles: string[]; call: Tree }[] {
  return file.actions.filter(isTestCall).flatMap((call) => {
    const titles: (string | undefined)[] = [];
    for (let at: Tree | undefined = call; at; at = at.parent) {
      if (isTestCall(at) || isSuiteCall(at)) titles.unshift(titleOf(at));
    }
    return titles.every((title) => title !== undefined) ? { titles, call } : [];
  });
}
