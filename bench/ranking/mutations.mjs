// Small slips that a programmer might make, as edits of one line.
import { parseSync, Visitor } from 'oxc-parser';

const SWAPS = {
  '<': '<=',
  '<=': '<',
  '>': '>=',
  '>=': '>',
  '===': '!==',
  '!==': '===',
  '==': '!=',
  '!=': '==',
  '+': '-',
  '-': '+',
  '*': '/',
  '&&': '||',
  '||': '&&',
};

/** Each edit replaces `start` to `end` with `text`. */
export function mutationsOf(file, source) {
  const edits = [];
  const textOf = ({ start, end }) => source.slice(start, end);
  const edit = ({ start, end }, text) => {
    if (!source.slice(start, end).includes('\n')) edits.push({ start, end, text });
  };
  const swapOperator = ({ left, operator, right }) => {
    const start = source.indexOf(operator, left.end);
    const joinsText = [left, right].some(({ value }) => typeof value === 'string') && operator === '+';
    if (SWAPS[operator] && !joinsText) edit({ start, end: start + operator.length }, SWAPS[operator]);
  };
  new Visitor({
    BinaryExpression: swapOperator,
    LogicalExpression(node) {
      swapOperator(node);
      edit(node, textOf(node.left));
    },
    UnaryExpression(node) {
      if (node.operator === '!') edit(node, textOf(node.argument));
    },
    Literal(node) {
      if (typeof node.value === 'number') edit(node, String(node.value + 1));
      if (typeof node.value === 'boolean') edit(node, String(!node.value));
    },
    // A forgotten step, such as `.trim()`.
    AssignmentExpression({ right }) {
      if (right.type === 'CallExpression' && right.callee.type === 'MemberExpression') {
        edit(right, textOf(right.callee.object));
      }
    },
  }).visit(parseSync(file, source).program);
  return edits;
}
