/** Turns coverage off in a step that only a shell can run, where no runner's own reading of its flags applies. */

import type { ScriptStep } from '../core/project.ts';
import { withoutCoverage } from '../project/script/expand.ts';
import { programOf, unwrap } from '../project/script/launchers.ts';
import { parseStep, type Word } from '../project/script/shell.ts';

interface Switch {
  /** Matches the program's name and its first argument. */
  starts: RegExp;
  dropped: RegExp;
  added: string;
}

const SWITCHES: Switch[] = [
  { starts: /^vitest /, dropped: /^--coverage(?:\.enabled)?(?:=.*)?$/, added: '--coverage.enabled=false' },
  {
    starts: /^jest(?:\.js)? |^(?:react-scripts|craco|react-app-rewired) test$/,
    dropped: /^--(?:coverage|collect-?coverage)(?:=.*)?$/i,
    added: '--coverage=false',
  },
  { starts: /^borp /, dropped: /^--check-coverage$/, added: '' },
  { starts: /^bun test$/, dropped: /^--coverage$/, added: '' },
];

export function withoutThresholds(step: ScriptStep): ScriptStep {
  // From the end, so that the offsets stay true.
  const command = parseStep(step.command).commands.reduceRight((text, all) => {
    const { words } = unwrap(all, new Map());
    const starts = words.map((_, at) => `${programOf(words.slice(at))} ${words[at + 1]?.text ?? ''}`);
    const mayStart = (at: number): boolean =>
      at === 0 || words[at - 1]!.text === '--' || words[at]!.text.includes('node_modules/');
    const at = starts.findIndex((start, n) => mayStart(n) && SWITCHES.some((one) => one.starts.test(start)));
    const found = SWITCHES.find((one) => one.starts.test(starts[at] ?? ''));
    return found ? rewrite(text, words.slice(at), found) : text;
  }, step.command);
  return { ...step, command };
}

/** For a command that the user gave. With several steps it stays as it is, since a later one may read the coverage. */
export function withoutOwnThresholds(step: ScriptStep): ScriptStep {
  const { isSingle, commands } = parseStep(step.command);
  if (!isSingle) return step;
  return withoutThresholds({
    ...step,
    command: withoutCoverage(
      step.command,
      commands.map((words) => unwrap(words, new Map())),
    ),
  });
}

function rewrite(text: string, words: Word[], { dropped, added }: Switch): string {
  const endOf = ({ start, raw }: Word): number => start + raw.length;
  const last = words[/^(?:run|test)$/.test(words[1]?.text ?? '') ? 1 : 0]!;
  const kept = words
    .filter((word) => dropped.test(word.text))
    .reduceRight((rest, word) => rest.slice(0, word.start).trimEnd() + rest.slice(endOf(word)), text);
  return `${kept.slice(0, endOf(last))}${added && ` ${added}`}${kept.slice(endOf(last))}`;
}
