/** A worker of the fast Vitest runner: lays out each plan in its copy, has the host run it, and restores the copy. */

import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { Site } from '../../core/language.ts';
import { isWithin } from '../../core/paths.ts';
import { isUnsure, type Plan, type Run, type TestGroup, type Unsure } from '../../core/run.ts';
import type { Copy, Journal, Worker } from '../../core/runner.ts';
import { trace } from '../../core/trace.ts';
import type { Report } from '../../runtime/vitest/protocol.ts';
import { blockedIn, lastWords } from '../output.ts';
import { HostProcess, type Reply } from './host-process.ts';

/** For the global teardown, which may have containers to stop. */
const TEARDOWN_MS = 10_000;

export interface Settings {
  vitestDir: string;
  args: string[];
  env: Record<string, string>;
  /** Where Vitest runs, relative to the project's root. */
  dir: string;
  /** The user's own root. */
  original: string;
}

export class VitestWorker implements Worker {
  groups: TestGroup[] = [];
  readonly #copy: Copy;
  readonly #settings: Settings;
  #host: HostProcess | undefined;
  #hasGlobalSetup = false;
  /** Files whose content the host may have seen differently. */
  #changed: string[] = [];
  #setupSites: Site[] = [];

  constructor(copy: Copy, settings: Settings) {
    this.#copy = copy;
    this.#settings = settings;
  }

  async configure(signal: AbortSignal): Promise<{ hasGlobalSetup: boolean } | Unsure> {
    const { vitestDir, args, dir, env } = this.#settings;
    this.#copy.setMutated(false);
    trace(`worker ${this.#copy.number} starts`);
    this.#host = new HostProcess(this.#copy, dir, env);
    const reply = await this.#host.ask({ kind: 'configure', vitestDir, args }, signal);
    if (reply.kind !== 'configured') return this.#giveUp(reply);
    this.#hasGlobalSetup = reply.hasGlobalSetup;
    trace(`worker ${this.#copy.number} has read the config`);
    return reply;
  }

  async setUp(signal: AbortSignal): Promise<{ keptToItself: boolean } | Unsure> {
    const reply = await this.#host!.ask({ kind: 'set-up' }, signal).catch(async (error: unknown) => {
      await this.close();
      throw error;
    });
    if (reply.kind !== 'ready') return this.#giveUp(reply);
    this.groups = reply.groups.map(({ id, files }) => ({ id, files: files.map((file) => this.#relative(file)) }));
    this.#copy.keep();
    trace(`worker ${this.#copy.number} is ready`);
    const { sites, wroteOutside } = this.#copy.readJournal();
    this.#setupSites.push(...sites);
    return { keptToItself: !wroteOutside && ['none', 'variable'].includes(reply.setupContact) };
  }

  async run(plan: Plan, signal: AbortSignal): Promise<Run | Unsure> {
    const { group, mutant, bail, limits, record, fresh = false } = plan;
    if (mutant && mutant.site === undefined && this.#hasGlobalSetup) {
      return { unsure: 'the global set-up would have to run again for each edit' };
    }
    const reopened = this.#host ? undefined : await this.#reopen(signal);
    if (reopened) return reopened;
    const host = this.#host!;

    const changed = [...this.#changed.splice(0), ...this.#copy.lay(plan.overlay)];
    this.#copy.setMutated(mutant !== undefined);
    host.child.limitMemory(limits.memoryMb);
    const order = { mutated: mutant !== undefined, site: mutant?.site, bail, limits, record };
    const started = performance.now();
    const reply = await host.ask({ kind: 'run', group: group.id, order, changed, fresh }, signal);
    const durationMs = performance.now() - started;

    if (reply.kind !== 'ran') {
      const unsure = await this.#giveUp(reply);
      if (reply.kind !== 'ended' || !reply.outOfMemory) return unsure;
      return {
        end: 'out-of-memory',
        failures: [],
        durationMs,
        contact: 'variable',
        inputs: 'unknown',
        altered: [],
        blocked: [],
      };
    }
    const { report } = reply;
    const how = !mutant ? 'unmutated' : mutant.site === undefined ? 'edit' : `switch ${mutant.site}`;
    const facts = `${report.end} in ${durationMs.toFixed(1)} ms, contact ${report.contact}`;
    trace(`worker ${this.#copy.number}, ${how}, ${group.files[0]}: ${facts}`);
    if (reply.spent) trace(`worker ${this.#copy.number} needs a new process: ${reply.spent}`);
    // What the global set-up holds may be what made the unmutated tests fail.
    const maySpoil = this.#hasGlobalSetup && !mutant && report.end !== 'passed';
    const altered = reply.leftProcesses || maySpoil ? await this.#shutDown() : this.#restore(report);
    const journal = this.#copy.readJournal();
    this.#setupSites.push(...reply.inSetup);

    if (
      mutant?.site !== undefined &&
      [journal.sites, report.printed, reply.inSetup].some((sites) => sites.includes(mutant.site!))
    ) {
      return { unsure: 'the mutant ran where it could not be switched on' };
    }
    if (report.doubt) return { unsure: report.doubt };
    return { ...this.#facts(report, journal, record !== undefined), durationMs, altered };
  }

  async close(): Promise<Site[]> {
    const host = this.#host;
    this.#host = undefined;
    if (host && this.#hasGlobalSetup) {
      this.#copy.setMutated(false);
      const reply = await host.ask({ kind: 'close' }, AbortSignal.timeout(TEARDOWN_MS)).catch(() => undefined);
      if (reply?.kind === 'closed') this.#setupSites.push(...reply.inSetup, ...this.#copy.readJournal().sites);
    }
    await host?.kill();
    return this.#setupSites.splice(0);
  }

  async #reopen(signal: AbortSignal): Promise<Unsure | undefined> {
    const configured = await this.configure(signal);
    const result = isUnsure(configured) ? configured : await this.setUp(signal);
    return isUnsure(result) ? result : undefined;
  }

  async #shutDown(): Promise<string[]> {
    this.#setupSites = await this.close();
    return this.#copy.restore('unknown');
  }

  async #giveUp(reply: Reply): Promise<Unsure> {
    const printed = lastWords(this.#host?.child.output() ?? '')
      .split('\n')
      .at(-1);
    await this.#shutDown();
    const reason = reply.kind === 'unsure' ? reply.reason : `Vitest ended unexpectedly: ${printed}`;
    return { unsure: reason.split('\n')[0]!.replaceAll(`${this.#copy.root}/`, '') };
  }

  #restore({ written, loaded }: Report): string[] {
    if (written.length === 0) return [];
    const altered = this.#copy.restore(written);
    // Tests may import what they wrote, and will write something else under the next mutant.
    this.#changed.push(
      ...altered.map((file) => join(this.#copy.root, file)),
      ...loaded.filter((file) => !existsSync(file)),
    );
    return altered;
  }

  #facts(report: Report, journal: Journal, record: boolean): Omit<Run, 'durationMs' | 'altered'> {
    const { root } = this.#copy;
    const within = (dir: string, files: string[]): string[] =>
      files.filter((file) => isWithin(file, dir)).map((file) => relative(dir, file));
    const failures = report.failures.map(({ kind, test, message }) => ({
      kind,
      test: test && { ...test, file: this.#relative(test.file) },
      message: message.replaceAll(`${root}/`, ''),
    }));
    return {
      end: report.end,
      failures,
      testCount: report.end === 'timed-out' ? undefined : report.testCount,
      contact: journal.wroteOutside ? 'shared' : report.contact,
      inputs: report.written === 'unknown' || !record ? 'unknown' : within(root, [...report.loaded, ...report.read]),
      blocked: [...journal.blocked, ...failures.flatMap(({ message }) => blockedIn(message))],
      coverage: record
        ? {
            switchable: new Map(report.ran),
            onDisk: [...journal.sites, ...report.printed],
            inSetup: this.#setupSites.splice(0),
            read: within(root, report.read),
            bypassed: within(this.#settings.original, report.loaded),
            byTest: report.byTest?.map((test) => ({ ...test, file: this.#relative(test.file) })),
          }
        : undefined,
    };
  }

  #relative(path: string): string {
    return relative(this.#copy.root, path);
  }
}
