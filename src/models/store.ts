/** One model's folder of answers. `ID.txt` holds an answer's text, and `ID.json` says what it answers. */

import { existsSync, lstatSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { usageError } from '../core/errors.ts';
import { entriesOf } from '../core/look.ts';
import { isRecord } from '../project/json.ts';
import type { Secrets } from '../secrets/index.ts';
import { writeWhole } from '../store/local.ts';
import { type Answer, cleaned, decode, MOST_ANSWER_BYTES, plainText, TOO_LONG } from './answer.ts';
import { storing } from './folders.ts';
import type { Request } from './model.ts';
import type { Sealed } from './request.ts';

const FORMAT_VERSION = 1;
const UNUSUAL = ['cut-off', 'refused', 'too-long'] as const;

interface Label extends Pick<Request, 'kind' | 'target' | 'round'> {
  /** Counts the wordings in which the same thing was asked, since a checkout keeps no dates. */
  revision: number;
  outcome: Answer['outcome'];
}

export class Store {
  readonly dir: string;
  readonly #secrets: Secrets;
  #labels: Map<string, Label> | undefined;

  constructor(dir: string, secrets: Secrets) {
    this.#secrets = secrets;
    this.dir = dir;
  }

  answerFile(id: string): string {
    return join(this.dir, `${id}.txt`);
  }

  has(id: string): boolean {
    return sizeOf(this.answerFile(id)) !== undefined;
  }

  /** With `mend`, a secret in the file is masked there too. */
  read(id: string, { mend = false } = {}): Answer | undefined {
    const file = this.answerFile(id);
    const size = sizeOf(file);
    if (size === undefined) return undefined;
    // Twice, for CRLF and UTF-16.
    if (size > 2 * MOST_ANSWER_BYTES) return TOO_LONG;
    const text = decode(bytesOf(file));
    const answer = cleaned({ outcome: this.#label(id)?.outcome ?? 'answered', text }, this.#secrets);
    if (mend && answer !== TOO_LONG && answer.text !== plainText(text)) storing(() => writeWhole(file, answer.text));
    return answer;
  }

  /** The label goes first, so that a cut-off text is never found without it. */
  write(sealed: Sealed, { outcome, text }: Answer): void {
    this.announce(sealed, outcome);
    writeWhole(this.answerFile(sealed.id), text);
  }

  /** Writes the label of an answer that is yet to come. */
  announce({ id, request }: Sealed, outcome: Answer['outcome'] = 'answered'): void {
    const { kind, target, round } = request;
    const revision = (this.#alike(request)[0]?.[1].revision ?? 0) + 1;
    const label = { kind, target, round, revision, outcome };
    const json = JSON.stringify({ testbite: 'answer', formatVersion: FORMAT_VERSION, ...label }, undefined, 2);
    writeWhole(join(this.dir, `${id}.json`), `${json}\n`);
    this.#all().set(id, label);
  }

  /** Removes a label whose answer never came. */
  withdraw(id: string): void {
    if (this.has(id)) return;
    rmSync(join(this.dir, `${id}.json`), { force: true });
    this.#labels?.delete(id);
  }

  withdrawAllBut(open: { id: string }[]): void {
    for (const id of this.#idsOf('json')) if (!open.some((one) => one.id === id)) this.withdraw(id);
  }

  /** The id of the latest answer to a request of the same kind, target and round. */
  latestLike(request: Request): string | undefined {
    return this.#alike(request)[0]?.[0];
  }

  /** It reads the labels, and so refuses a newer format. */
  get isEmpty(): boolean {
    return ![...this.#all().keys(), ...this.#idsOf('txt')].some((id) => this.has(id));
  }

  #alike({ kind, target, round }: Request): [string, Label][] {
    return [...this.#all()]
      .filter(([id, label]) => label.kind === kind && label.target === target && label.round === round && this.has(id))
      .toSorted(([, a], [, b]) => b.revision - a.revision);
  }

  #all(): Map<string, Label> {
    return (this.#labels ??= new Map(
      this.#idsOf('json').flatMap((id): [string, Label][] => {
        const label = this.#label(id);
        return label ? [[id, label]] : [];
      }),
    ));
  }

  #idsOf(ending: 'txt' | 'json'): string[] {
    const pattern = new RegExp(String.raw`^[\da-f]{16}(?=\.${ending}$)`);
    return entriesOf(this.dir).flatMap(({ name }) => pattern.exec(name) ?? []);
  }

  /** A damaged label does not cost its answer, which is still found by its hash. */
  #label(id: string): Label | undefined {
    const file = join(this.dir, `${id}.json`);
    let found: unknown;
    try {
      if (sizeOf(file) !== undefined) found = JSON.parse(plainText(decode(bytesOf(file))));
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
    }
    if (!isRecord(found)) return undefined;
    if (Number(found.formatVersion) > FORMAT_VERSION) {
      const versions = `format ${Number(found.formatVersion)}, and this testbite reads format ${FORMAT_VERSION}`;
      throw usageError(`${file} has ${versions}.`, 'Upgrade testbite.');
    }
    const outcome = UNUSUAL.find((one) => one === found.outcome) ?? 'answered';
    return { ...(found as unknown as Label), outcome };
  }
}

/** Only of a plain file: a link in a recording could lead to any file of the user's, and so into a prompt. */
function sizeOf(file: string): number | undefined {
  const stats = existsSync(file) ? lstatSync(file) : undefined;
  return stats?.isFile() ? stats.size : undefined;
}

function bytesOf(file: string): Buffer {
  try {
    return readFileSync(file);
  } catch (error) {
    throw usageError(`Cannot read a stored answer: ${(error as Error).message}`, 'Make it readable, or delete it.');
  }
}
