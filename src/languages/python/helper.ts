/** The door to helper.py, which runs once for each interpreter. Offsets in both directions are UTF-16. */

import { fileURLToPath } from 'node:url';
import { usageError } from '../../core/errors.ts';
import type { Outline, Site } from '../../core/language.ts';
import type { Edit } from '../../core/mutant.ts';
import type { Lines, Source, Span } from '../../core/source.ts';
import type { Mentions, Shape } from '../claims/shape.ts';
import type { Comment } from '../disable-comments.ts';
import type { Spot } from '../ids.ts';
import type { Piece } from '../pieces.ts';
import type { Noise } from '../noise.ts';
import type { ReadTest } from './placebos.ts';
import type { SameAs } from '../redundancy.ts';
import { converse } from '../../process/conversation.ts';
import type { Conversation } from '../../process/conversation.ts';

/** `null` for an edit of no syntax node. */
export type Seat = Omit<Spot, 'span'> | null;

export interface Candidate extends Edit {
  fitted: string | null;
  seat: Seat;
  /** The text that really changes. */
  focus: Span;
  /** Where it starts as far as comments go: for an emptied body, at the `def`. */
  home: number;
  /** Which of the helper's filters holds for it first. */
  filter: 'pragma' | 'logging' | 'callee' | Noise | null;
  /** What a rule has proved it to be the same as. A twin is given by its index. */
  sameAs: SameAs<number> | null;
}

interface Requests {
  decode: [{ base64: string }, string];
  candidates: [
    { text: string; callees: string | null },
    { candidates: Candidate[]; comments: Comment[]; nodeStarts: number[] },
  ];
  /** The text on disk for each edit of another tool. */
  fit: [{ text: string; edits: Edit[] }, { fitted: string; seat: Seat }[]];
  pieces: [{ text: string }, Piece[]];
  tests: [{ text: string; file: string; root: string; ran: string[] }, ReadTest[]];
  instrument: [
    { text: string; edits: Omit<Edit, 'operator'>[]; lines: Lines; firstSite: Site; global: string; journal: string },
    { text: string; nextSite: Site; sites: Site[]; lineSites: [number, Site[]][] },
  ];
  outline: [{ text: string }, Outline];
  shape: [{ text: string; isPackage: boolean }, Shape];
  /** As src/hunt/facade/declaration.ts has a module. */
  declarations: [{ file: string; text: string }, unknown];
  mentions: [{ text: string }, Mentions];
  /** As src/witness/python/seeds.ts has them. */
  seeds: [object, unknown];
  /** As src/trial/drafts/python.ts has them. */
  draft: [object, unknown];
  /** The file with a plain test of a property's counterexample added. */
  plain: [{ text: string; name: string; counterexample: string }, string | null];
  /** As src/matrix/python.ts has them. */
  marks: [object, unknown];
  traits: [{ text: string }, unknown];
  /** For the proof of purity, which knows the shapes of the answers. */
  capabilities: [{ text: string; mutated: Span[] }, unknown];
  callCapabilities: [{ texts: string[] }, unknown];
  harmless: [object, Record<'harmless' | 'passive' | 'builtins' | 'standard', string[]>];
}

type Reply<Answer> =
  | { answer: Answer }
  | { problem: 'syntax' | 'encoding' | 'pragma'; line: number; message: string; version: string }
  | { bug: string };

const SCRIPT = fileURLToPath(new URL('helper.py', import.meta.url));

const helpers = new Map<string, Conversation>();

/** For a process that outlives its jobs, during which an interpreter may be replaced. They start again when needed. */
export function dismissHelpers(): void {
  for (const helper of helpers.values()) helper.close();
  helpers.clear();
}

export async function ask<Kind extends keyof Requests>(
  { file, interpreter = 'python3' }: Omit<Source, 'text'>,
  kind: Kind,
  request: Requests[Kind][0],
): Promise<Requests[Kind][1]> {
  const reply = await exchange<Requests[Kind][1]>(interpreter, { kind, ...request });
  if ('answer' in reply) return reply.answer;
  if ('bug' in reply) throw new Error(`The Python helper failed on ${file}.\n${reply.bug}`);
  const { problem, line, message, version } = reply;
  const [cause, remedy] = {
    syntax: [
      `does not parse as Python ${version}`,
      'Fix the syntax, name the interpreter that the project is written for with --python PATH, or leave the file out with "exclude" in testbite.config.json.',
    ],
    encoding: ['cannot be decoded', 'Save it as UTF-8, or name its encoding on line 1, as in "# coding: latin-1".'],
    pragma: ['has a stray pragma', 'Close each "no mutate start" with one "no mutate end" before the next start.'],
  }[problem];
  throw usageError(`${file}:${line} ${cause}: ${message}`, remedy!, problem === 'syntax' ? 'broken' : undefined);
}

async function exchange<Answer>(interpreter: string, request: object): Promise<Reply<Answer>> {
  // Isolated and without `site`, so that no `.pth` file or `sitecustomize` of the user's runs.
  const helper = helpers.get(interpreter) ?? converse(interpreter, ['-I', '-S', '-B', SCRIPT]);
  helpers.set(interpreter, helper);
  try {
    const reply: Reply<Answer> = JSON.parse(await helper(JSON.stringify(request)));
    return reply;
  } catch (error) {
    if (helpers.get(interpreter) === helper) helpers.delete(interpreter);
    throw usageError(
      `Could not read Python with ${interpreter}: ${error instanceof Error ? error.message : String(error)}`,
      'Name a working interpreter, 3.10 or later, with --python PATH.',
    );
  }
}
