/** Every rule. Those that prove an edit equivalent come before those that find it a twin. */

import type { SameAs } from '../../redundancy.ts';
import type { Candidate } from '../candidates.ts';
import { append } from '../lists.ts';
import type { Tree } from '../syntax/tree.ts';
import { deadBranch } from './dead-branch.ts';
import { equalFactors } from './equal-factors.ts';
import { guardedChain } from './guarded-chain.ts';
import { idleJump } from './idle-jump.ts';
import { loneStatement } from './lone-statement.ts';
import { negatedTest } from './negated-test.ts';
import { openEndedRepeat } from './open-ended-repeat.ts';
import { placeholder } from './placeholder.ts';
import { repeatedStep } from './repeated-step.ts';
import type { Rule } from './rule.ts';
import { sameCase } from './same-case.ts';
import { timesOne } from './times-one.ts';
import { typeofName } from './typeof-name.ts';
import { unreadNumber } from './unread-number.ts';

export const rules: Rule[] = [
  guardedChain,
  idleJump,
  openEndedRepeat,
  placeholder,
  sameCase,
  timesOne,
  unreadNumber,
  loneStatement,
  deadBranch,
  equalFactors,
  negatedTest,
  repeatedStep,
  typeofName,
];

const BY_OPERATOR = new Map<string, Rule[]>();
for (const rule of rules) for (const operator of rule.operators) append(BY_OPERATOR, operator, rule);

export function proofFor(candidate: Candidate, tree: Tree): { rule: string; sameAs: SameAs<Candidate> } | undefined {
  for (const rule of BY_OPERATOR.get(candidate.operator) ?? []) {
    const sameAs = rule.sameAs(candidate, tree);
    if (sameAs) return { rule: rule.name, sameAs };
  }
  return undefined;
}
