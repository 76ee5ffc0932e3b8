/** Asks a program for its help, and that of its subcommands. This also shows whether it starts at all. */

import type { Program, Reply } from '../../../apps/program/program.ts';
import { cannotJudge } from '../../../core/errors.ts';
import { subcommandsIn, tidied } from './help-text.ts';

export interface Help {
  /** The subcommand, and none for the program itself. */
  path: string[];
  /** The arguments that print it. */
  args: string[];
  /** Empty where it has none. */
  text: string;
}

type Asker = Pick<Program, 'ask'> & { invocation: { name: string; line: string } };

const FORMS = [
  (path: string[]) => [...path, '--help'],
  (path: string[]) => [...path, '-h'],
  (path: string[]) => ['help', ...path],
];
const MOST_SUBCOMMANDS = 64;
const AT_ONCE = 4;
const LONGEST = 20_000;
const CRASH = /^Traceback \(most recent call last\)|^\s+at .*:\d+:\d+\)?$|^panic: |panicked at /m;
const LOOKS_LIKE_HELP = /^\s*(?:usage|synopsis|(?:\w+ )?(?:options|flags|(?:sub)?commands))\b|^\s*--?\w.* {2}\S/im;
const WANTS_ARGUMENTS = /\b(?:usage|arg(?:ument)?s?|command|option|operand|expected|input)\b/i;
export const CANNOT_LOAD =
  /^(?:\w*Error(?: \[\w+\])?: Cannot find (?:module|package) '|ModuleNotFoundError: |\S*python[\d.]*: (?:No module named|can't open file)|\S*node: bad option|npm (?:error|ERR!) code ENO)|error while loading shared libraries/m;

/** The program's own comes first. `shorten` takes out the paths of this run. */
export async function helpOf(
  program: Asker,
  shorten: () => (text: string) => string,
  notes: string[],
): Promise<Help[]> {
  const ask = async (args: string[]): Promise<Reply> => {
    const { code, output } = await program.ask(args);
    return { code, output: tidied(shorten()(output)).slice(0, LONGEST) };
  };
  const { name, line } = program.invocation;
  const top = await ownHelp(ask, line);
  const helps = [top];
  let forms = FORMS;
  let misses = 0;
  const fill = async (help: Help): Promise<void> => {
    for (const form of forms) {
      const reply = await ask(form(help.path));
      if (reply.code === undefined) misses = Infinity;
      if (reply.code === undefined) return;
      if (!isHelp(reply) || helps.some(({ text }) => text && reply.output.includes(text))) continue;
      Object.assign(help, { args: form(help.path), text: reply.output });
      forms = [form];
      return;
    }
    if (forms.length > 1) misses++;
  };

  let level = [top];
  for (let depth = 0; depth < 2; depth++) {
    const paths = level.flatMap(({ text, path }) => subcommandsIn(text, name, path).map((own) => [...path, own]));
    level = paths.map((path) => ({ path, args: [], text: '' }));
    const asked = level.slice(0, Math.max(0, MOST_SUBCOMMANDS + 1 - helps.length));
    if (asked.length < level.length)
      notes.push(
        `The help of at most ${MOST_SUBCOMMANDS} subcommands is read, so that of ${level.length - asked.length} more was not.`,
      );
    // One by one until a form is known to work: a program without such help may act on the call.
    for (let at = 0; at < asked.length;) {
      if (misses >= 2) break;
      const batch = asked.slice(at, (at += forms.length > 1 ? 1 : AT_ONCE));
      await Promise.all(batch.map(fill));
    }
    helps.push(...level);
  }
  return helps;
}

async function ownHelp(ask: (args: string[]) => Promise<Reply>, line: string): Promise<Help> {
  const replies: (Reply & { args: string[] })[] = [];
  for (const args of [...FORMS.map((form) => form([])), []]) {
    const reply = { ...(await ask(args)), args };
    replies.push(reply);
    if (reply.code === undefined || (reply.code === 0 && isHelp(reply))) break;
  }
  const helpful = replies.filter(isHelp);
  const best = helpful.find(({ code }) => code === 0) ?? helpful[0];
  if (best) return { path: [], args: best.args, text: best.output };
  const { code, output, args } = replies[0]!;
  // Help in a form of its own is still a page that only the asking brings.
  const isPage = code === 0 && output.split('\n').length > 2 && !CRASH.test(output);
  if (isPage && withoutNumbers(output) !== withoutNumbers(replies.at(-1)!.output))
    return { path: [], args, text: output };
  const isSame = replies.every(
    (reply) => reply.code === code && withoutNumbers(reply.output) === withoutNumbers(output),
  );
  const neverRuns = replies.every((reply) => reply.code && (reply.code >= 126 || CANNOT_LOAD.test(reply.output)));
  if (neverRuns || (code && isSame && (CRASH.test(output) || !WANTS_ARGUMENTS.test(output)))) {
    const end = output
      .replace(/^…\/start: \d+: (?:exec: )?/, '')
      .split('\n')
      .slice(-20)
      .join('\n');
    throw cannotJudge(
      `The program cannot be started: \`${line} --help\` exits with ${code}.${end && `\n${end}`}`,
      'Check --bin, and build or install the program first. It runs in an empty folder, in a sandbox with no network: list the variables and outside paths that it needs under "sandbox.allow".',
    );
  }
  return { path: [], args: [], text: '' };
}

function isHelp({ output }: Reply): boolean {
  return LOOKS_LIKE_HELP.test(output) && !CRASH.test(output) && !CANNOT_LOAD.test(output);
}

/** Times and process ids differ from call to call. */
function withoutNumbers(output: string): string {
  return output.replaceAll(/\d+/g, '0');
}
