/** What an app has printed, masked, for errors and for `.testbite/local/app.log`. */

import { relative } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { cannotJudge, type UserError } from '../core/errors.ts';
import type { Project } from '../core/project.ts';
import { secretsIn } from '../project/secrets.ts';
import type { Secrets } from '../secrets/index.ts';
import { localPath, writeLocal } from '../store/local.ts';
import type { Credentials } from './credentials.ts';

const NAME = 'app.log';
const KEPT = 1024 * 1024;
const END = { lines: 30, width: 400, read: 64 * 1024 };

interface Printer {
  output(): string;
}

export class AppLog {
  readonly #project: Project;
  readonly #credentials: Credentials;
  #secrets: Secrets | undefined;
  /** Each start and reset, oldest first. */
  #parts: { title: string; printer: Printer }[] = [];

  constructor(project: Project, credentials: Credentials) {
    this.#project = project;
    this.#credentials = credentials;
  }

  add(title: string, printer: Printer): void {
    let room = KEPT;
    const fitting = this.#parts.toReversed().filter((part) => (room -= part.printer.output().length) > 0);
    // The app that is running may be older than many resets, and still prints.
    const running = this.#parts.findLast((part) => part.title.startsWith('start'));
    this.#parts = [...this.#parts.filter((part) => part === running || fitting.includes(part)), { title, printer }];
  }

  endOf(printer: Printer | undefined): string {
    const lines = this.#masked(lastOf(printer?.output() ?? '', END.read))
      .trimEnd()
      .split(/\r?\n/);
    return lines
      .slice(-END.lines)
      .map((line) => (line.length > END.width ? `${line.slice(0, END.width)}…` : line))
      .join('\n');
  }

  #masked(text: string): string {
    this.#secrets ??= secretsIn(this.#project, []);
    return this.#secrets.redact(this.#credentials.mask(stripVTControlCharacters(text)));
  }

  save(): void {
    if (this.#parts.length === 0) return;
    const parts = this.#parts.map(({ title, printer }) => `--- ${title}\n${lastOf(printer.output(), KEPT)}`);
    writeLocal(this.#project, NAME, this.#masked(parts.map((part) => part.replace(/(?<!\n)$/, '\n')).join('')));
  }

  /** Exit 3, with the end of what `printer` has printed. */
  fault(cause: string, remedy: string, printer?: Printer): UserError {
    this.save();
    const end = this.endOf(printer);
    const file = relative(this.#project.cwd, localPath(this.#project, NAME));
    const told = end === '' ? ' It printed nothing.' : quotedLog(end, file);
    return cannotJudge(this.#masked(cause) + (printer ? told : ''), remedy);
  }
}

/** To follow the cause in an error. Empty for an empty log. */
export function quotedLog(end: string, file?: string): string {
  return end && ` The end of its log${file ? ` (${file})` : ''}:\n${end.replaceAll(/^/gm, '  ')}`;
}

/** From the start of a line, since half a secret would not be masked. */
function lastOf(text: string, length: number): string {
  return text.length > length ? text.slice(-length).replace(/^.*\n(?=.)/, '') : text;
}
