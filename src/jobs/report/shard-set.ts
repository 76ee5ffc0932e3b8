/** Makes sure that saved reports are the shards of one run: all of them, and each once. */

import { usageError } from '../../core/errors.ts';
import type { CodeIdentity, Shard } from '../../core/result.ts';
import { originalHash } from '../saved/report.ts';
import type { SavedResult } from '../saved/result.ts';

export interface SavedShard extends SavedResult {
  shard: Shard;
}

/** Something that the shards of a run have in common. */
interface Trait {
  /** Completes "A and B …". */
  differs: string;
  /** As the user is shown it. */
  of: (saved: SavedShard) => string;
  /** What is compared, where that is more than is shown. */
  key?: (saved: SavedShard) => string;
  remedy: string;
}

const MAX_NAMED = 10;

/** Causes come before their effects: other code also has other mutants. */
const TRAITS: Trait[] = [
  {
    differs: 'come from different versions of testbite',
    of: ({ version }) => version,
    remedy: 'Install the same version for every shard, and run them again.',
  },
  {
    differs: 'come from different splits',
    of: ({ shard }) => `shard ${shard.index}/${shard.count}`,
    key: ({ shard }) => String(shard.count),
    remedy: 'Give every shard the same N in --shard K/N, and leave out the reports of earlier runs.',
  },
  {
    differs: 'were made from different code',
    of: ({ shard }) => describeCode(shard.code),
    key: ({ shard }) => shard.code.hash,
    remedy:
      'Run every shard on the same commit, with the same uncommitted work, and leave out the reports of earlier runs.',
  },
  {
    differs: 'were made in different folders of the project',
    of: ({ folder }) => folder,
    remedy: 'Run every shard in the same folder. Join the shards of each package by themselves.',
  },
  {
    differs: 'have different scopes',
    of: ({ result }) => result.scope,
    remedy: 'Give every shard the same paths, --all, --base or --mutants.',
  },
  {
    differs: 'were judged by different tests',
    of: describeTests,
    remedy: 'Give every shard the same --tests, --runner, --test-command and --python.',
  },
  {
    differs: 'take different samples',
    of: ({ shard }) => (shard.maxMutants === undefined ? 'every mutant' : `--max-mutants ${shard.maxMutants}`),
    remedy: 'Give every shard the same --max-mutants.',
  },
  {
    differs: 'split different sets of mutants',
    of: ({ shard: { inScope } }) => `${inScope.size} in scope, with the hash ${short(inScope.hash)}`,
    key: ({ shard }) => shard.inScope.hash,
    remedy:
      'Give every shard the same scope and config. If the base branch can move between them, give --base a commit.',
  },
];

/** In the order of their numbers. Throws a `UserError` for anything but a whole set. */
export function wholeSet(reports: SavedResult[]): SavedShard[] {
  const shards = reports.map(asShard).toSorted((a, b) => a.shard.index - b.shard.index);
  for (const trait of TRAITS) refuseForeign(shards, trait);
  refuseOtherSources(shards);
  refuseRepeated(shards);
  refuseMissing(shards);
  return shards;
}

function asShard(saved: SavedResult): SavedShard {
  if (saved.result.shard) return { ...saved, shard: saved.result.shard };
  throw usageError(
    `${saved.path} is the report of a whole run, and only shards can be joined.`,
    'Name it alone to see it, or name only reports that `testbite check --shard K/N` wrote.',
  );
}

function refuseForeign(shards: SavedShard[], { differs, of, key = of, remedy }: Trait): void {
  const first = shards[0]!;
  const other = shards.find((saved) => key(saved) !== key(first));
  if (!other) return;
  const sides = [first, other].map((saved) => `\n  ${saved.path}: ${of(saved)}`);
  throw usageError(`${first.path} and ${other.path} ${differs}.${sides.join('')}`, remedy);
}

/** The code's hash leaves out files that git ignores, and one of those can be in scope. */
function refuseOtherSources(shards: SavedShard[]): void {
  const seen = new Map<string, { path: string; hash: string }>();
  for (const { path, result } of shards) {
    for (const file of result.files) {
      const [{ source }, hash] = [file, originalHash(file)];
      const earlier = seen.get(source.file);
      if (earlier && earlier.hash !== hash) {
        throw usageError(
          `${earlier.path} and ${path} were made from different code: ${source.file} differs.`,
          'Run every shard on the same files, including those that git ignores.',
        );
      }
      seen.set(source.file, { path, hash });
    }
  }
}

function refuseRepeated(sorted: SavedShard[]): void {
  for (const [at, { path, shard }] of sorted.entries()) {
    const previous = sorted[at - 1];
    if (previous?.shard.index !== shard.index) continue;
    throw usageError(
      `Shard ${shard.index}/${shard.count} is given twice: as ${previous.path} and as ${path}.`,
      'Name each shard once, and give each job its own K in --shard K/N.',
    );
  }
}

function refuseMissing(shards: SavedShard[]): void {
  const { count } = shards[0]!.shard;
  const present = new Set(shards.map(({ shard }) => shard.index));
  const missing = count - present.size;
  if (missing === 0) return;
  const named: number[] = [];
  for (let index = 1; named.length < Math.min(missing, MAX_NAMED); index++) if (!present.has(index)) named.push(index);
  const list = named.map((index) => `${index}/${count}`).join(', ');
  const more = missing > named.length ? ` and ${missing - named.length} more` : '';
  throw usageError(
    `${missing === 1 ? `Shard ${list} is` : `Shards ${list}${more} are`} missing, so the run cannot be scored.`,
    `Name the reports of all ${count} shards. To make one: testbite check --shard ${named[0]}/${count} --output shard-${named[0]}.json, with the flags of the others.`,
  );
}

function describeCode({ hash, commit, uncommitted }: CodeIdentity): string {
  const from = commit === undefined ? 'no git commit' : `commit ${short(commit)}`;
  const changes = uncommitted.length > 0 ? `, with uncommitted work in ${uncommitted.join(', ')}` : '';
  return `${from}${changes} (files ${short(hash)})`;
}

function describeTests({ result }: SavedShard): string {
  const { runner, testCommand, python, tests = [] } = result.testChoice;
  const flags = [
    ...Object.entries({ runner, 'test-command': testCommand, python }),
    ...[...new Set(tests)].toSorted().map((path) => ['tests', path]),
  ];
  const given = flags.flatMap(([flag, value]) => (value === undefined ? [] : [`--${flag} ${JSON.stringify(value)}`]));
  return given.join(' ') || "the project's own tests";
}

function short(hash: string): string {
  return hash.slice(0, 12);
}
