/** Divides a program into the parts that one request each asks about. */

import type { Surface } from '../front.ts';
import { about, numberedAll, type Statement } from '../prose.ts';
import { statementsIn } from './help-text.ts';
import type { Help } from './help.ts';

const MOST_SURFACES = 8;
/** In characters. Up to this, a surface shows the help of the other subcommands, which its tests need for their set-up. */
const SHORT = 8_000;

export function surfacesOf(program: string, [top, ...below]: Help[], prose: Statement[], notes: string[]): Surface[] {
  const names = [...new Set(below.map(({ path }) => path[0]!))];
  const isShort = below.reduce((sum, { text }) => sum + text.length, 0) <= SHORT;
  const callOf = ({ args }: Help): string => [program, ...args].join(' ');
  const size = Math.ceil(names.length / MOST_SURFACES);
  const groups = names.length < 2 ? [names] : names.flatMap((_, at) => (at % size ? [] : [names.slice(at, at + size)]));
  return groups.map((group) => {
    const others = names.filter((name) => !group.includes(name));
    const isOwn = ({ path }: Help): boolean => group.includes(path[0]!);
    const own = [top!, ...below.filter(isOwn)].filter(({ text }) => text);
    const rest = below.filter((help) => help.text && !isOwn(help));
    const shown = [...own, ...(isShort ? rest : [])].map((help) => `$ ${callOf(help)}\n${help.text}`);
    const usages = isShort ? [] : rest.flatMap(({ text }) => /^\s*usage:\s*(.*)/im.exec(text)?.[1] ?? []);
    const said = about(prose, group, others, notes);
    const isOthersRow = ({ text }: Statement): boolean =>
      text
        .split(' ', 2)
        .some((word, at, [first]) => (at === 0 || first === program) && others.includes(word.replace(/[|,*].*/, '')));
    const helped = own.flatMap((help) =>
      statementsIn(help.text, callOf(help)).filter((one) => help !== top || !isOthersRow(one)),
    );
    return {
      name: others.length === 0 ? program : `${program} ${group.join(', ')}`,
      file: said[0]?.file ?? '',
      text: [...shown, ...(usages.length > 0 ? [['Other subcommands:', ...usages].join('\n  ')] : [])].join('\n\n'),
      requirements: numberedAll([...said, ...helped], notes),
    };
  });
}
