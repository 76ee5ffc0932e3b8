/** Tells the expressions that must run even when nothing wants their value. */

import { dottedName, isFunction } from '../../../languages/javascript/syntax/nodes.ts';
import { descendants, type Node } from '../../../languages/javascript/syntax/parser.ts';
import type { TestFile } from './file.ts';

/** Calls that change what other code does, whether or not their result is used. */
const HAS_EFFECT =
  /(?:^|\.)(?:spyOn|stub\w*|replace(?:Property|Getter|Setter)|useFakeTimers|mock(?:Implementation|Re(?:turn|solved|jected))\w*|should|use|install)(?:\.|$)|^(?:nock\b|sinon\.(?:spy|mock|replace)|mock\.(?:method|getter|setter|module|property))/;
const CHANGES =
  /^([\w$]+)\.(?:.*\.)?(?:add|append|create|insert|listen|on|push|put|register|save|set|subscribe)(?:[A-Z]\w*)?$/;

/** As `cart.add(item)` changes a `cart` that other tests may share. */
export function changesOwn(file: TestFile, expression: Node): boolean {
  return callsIn(expression).some((call) => {
    const owner = CHANGES.exec(dottedName(call) ?? '')?.[1];
    return owner !== undefined && file.bindingOf(owner, call)?.kind === 'local';
  });
}

export function hasEffect(expression: Node): boolean {
  const isOwnFake = (name: string): boolean => /^(?:vi|jest|mock)\.fn\b/.test(name);
  return callsIn(expression).some((call) => {
    const name = dottedName(call) ?? '';
    return HAS_EFFECT.test(name) && !isOwnFake(name);
  });
}

/** Those that are made when the expression is evaluated. */
export function callsIn(expression: Node): Node[] {
  return descendants(expression, (_, __, parent) => !isFunction(parent)).filter(
    ({ type }) => type === 'CallExpression',
  );
}
