import type { DecisionKind } from '../../graph/unit';

/** Istanbul counts the first five; the other names are ours. */
export const ISTANBUL_BRANCH_TYPES: Record<DecisionKind, string> = {
  if: 'if',
  ternary: 'cond-expr',
  switch: 'switch',
  logical: 'binary-expr',
  default: 'default-arg',
  'logical-assignment': 'logical-assignment',
  optional: 'optional-chain',
  loop: 'loop',
  catch: 'catch',
};
