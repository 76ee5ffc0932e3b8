/** A function's text, in either language. */

import type { Plan, Unit } from './plan.ts';
import { SHAPES } from './shapes.ts';

export function sourceOf({ name, shape, formula }: Unit, language: 'javascript' | 'python'): string {
  const { callee, operation, constant } = formula;
  const spelt = (x: string): string => {
    const value = callee ? `${callee.name}(${x})` : x;
    if (operation !== 'cap') return `(${value} ${operation} ${constant})`;
    const isOver = `${x} > ${constant}`;
    return language === 'python' ? `(${constant} if ${isOver} else ${value})` : `(${isOver} ? ${constant} : ${value})`;
  };
  return shape[language]
    .replaceAll('\n      ', '\n')
    .replaceAll('$f', name)
    .replaceAll(/\$g\((\w+)\)/g, (_, x: string) => spelt(x));
}

/** What other files may import of a function. */
export function namesOf({ name, shape }: Unit): string {
  return shape === SHAPES.service ? `${name}, ${name}Service` : name;
}

export function modulesOf({ units }: Plan): Unit[][] {
  return Array.from({ length: units.at(-1)!.module + 1 }, (_, nth) => units.filter(({ module }) => module === nth));
}

export function textOf(...lines: (string | false | undefined)[]): string {
  return `${lines.filter(Boolean).join('\n')}\n`;
}
