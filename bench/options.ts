/** Reads the benchmark's command line. */

import { availableParallelism } from 'node:os';
import { parseArgs } from 'node:util';
import { BenchError } from './errors.ts';
import type { Part } from './part.ts';
import { PYTHON_SUBJECTS, type PythonSubject } from './python-subjects.ts';
import { SUBJECTS, type Subject } from './subjects.ts';

export interface Options {
  parts: Part[];
  subjects: Subject[];
  pythonSubjects: PythonSubject[];
  /** The number of workers that each tool gets. */
  cores: number;
  /** Timed runs of testbite. */
  runs: number;
  /** Timed runs of the peer. */
  rounds: number;
  reusePeer: boolean;
}

const FLAGS = {
  runs: { type: 'string', default: '5' },
  rounds: { type: 'string', default: '1' },
  'reuse-peer': { type: 'boolean', default: false },
  help: { type: 'boolean', short: 'h', default: false },
} as const;

export function usage(parts: Part[]): string {
  return `Usage: npm run bench -- [parts] [subjects] [options]

Parts (default: all):     ${parts.map(({ name }) => name).join(', ')}
Subjects (default: all):  ${[...SUBJECTS, ...PYTHON_SUBJECTS].map(({ name }) => name).join(', ')}

  --runs N      timed runs of testbite, of which the median counts (default: ${FLAGS.runs.default})
  --rounds N    the same for the tool that it is compared with (default: ${FLAGS.rounds.default})
  --reuse-peer  take that tool's saved report and time, for tuning

Exits 0 when no target is missed, 1 when one is, and 2 when it could not measure.`;
}

export function parseOptions(args: string[], parts: Part[]): Options | 'help' {
  try {
    const { values, positionals } = parseArgs({ args, options: FLAGS, allowPositionals: true });
    if (values.help) return 'help';
    const unknown = positionals.find(
      (word) => ![...parts, ...SUBJECTS, ...PYTHON_SUBJECTS].some(({ name }) => name === word),
    );
    if (unknown !== undefined) throw new Error(`"${unknown}" is neither a part nor a subject.`);
    const subjects = namedOrAll([...SUBJECTS, ...PYTHON_SUBJECTS], positionals);
    return {
      parts: namedOrAll(parts, positionals),
      subjects: SUBJECTS.filter((subject) => subjects.includes(subject)),
      pythonSubjects: PYTHON_SUBJECTS.filter((subject) => subjects.includes(subject)),
      cores: availableParallelism(),
      runs: count('--runs', values.runs),
      rounds: count('--rounds', values.rounds),
      reusePeer: values['reuse-peer'],
    };
  } catch (error) {
    throw new BenchError(`${(error as Error).message}\n\n${usage(parts)}`);
  }
}

function namedOrAll<T extends { name: string }>(all: T[], words: string[]): T[] {
  const named = all.filter(({ name }) => words.includes(name));
  return named.length > 0 ? named : all;
}

function count(flag: string, text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new Error(`${flag} takes a whole number from 1, not "${text}".`);
  return Number(text);
}
