/** Fits the arguments of a test's call to the parameters of whatever the project declares under that name. */

import { isDeepStrictEqual } from 'node:util';
import { once } from '../../../core/once.ts';
import type { Term } from '../../terms.ts';
import type { Callee } from './callees.ts';
import type { Declarations } from './declarations.ts';
import { argumentsFor, type Field, joined } from './shapes.ts';
import { parametersOf } from './types.ts';

export class Signatures {
  readonly #declarations: Declarations;
  readonly #known = new Map<string, Field[] | undefined>();

  constructor(declarations: Declarations) {
    this.#declarations = declarations;
  }

  /** An `isUntyped` test may pass anything to what is not declared. */
  fit(callee: Callee, given: Term[], isUntyped: boolean): { args: Term; signature: string } {
    const declared = once(this.#known, `${callee.kind} ${callee.name}`, () => this.#find(callee));
    const untyped = given.map((): Field => ({ name: '', shape: { kind: 'any' }, isOptional: false }));
    const params = declared ?? (isUntyped ? untyped : []);
    const lacking = params.findIndex(({ isOptional }, at) => at >= given.length && !isOptional);
    const args = argumentsFor(lacking < 0 ? params : params.slice(0, lacking), given) ?? joined(given);
    return { args, signature: (declared ?? []).map(({ name, shape }) => `${name}: ${shape.kind}`).join() };
  }

  /** Where several functions have the name, only what they agree on. */
  #find({ kind, name }: Callee): Field[] | undefined {
    const all = this.#declarations.named(kind, name).map((declared) => parametersOf(declared, this.#declarations));
    const longest = all.toSorted((a, b) => b.length - a.length)[0];
    return longest?.map((param, at): Field => {
      const others = all.flatMap((params) => params[at] ?? []);
      const agree = others.every(({ shape }) => isDeepStrictEqual(shape, param.shape));
      const isOptional = others.every((other) => other.isOptional);
      return { ...param, shape: agree ? param.shape : { kind: 'opaque' }, isOptional };
    });
  }
}
