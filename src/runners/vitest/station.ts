/** A host and its private copy: lays out each plan there, has the host run it, and restores the copy. */

import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { Site } from '../../core/language.ts';
import { isWithin } from '../../core/paths.ts';
import { type Overlay, type Plan, reachesOutside, type Run, type TestGroup, type Unsure } from '../../core/run.ts';
import type { Copy, Journal } from '../../core/runner.ts';
import { trace } from '../../core/trace.ts';
import type { Report } from '../../runtime/vitest/protocol.ts';
import { blockedIn, lastWords, withoutCopyPaths } from '../output.ts';
import type { Station } from '../sharing.ts';
import { HostProcess, type Reply } from './host-process.ts';

/** For the global teardown, which may have containers to stop. */
const TEARDOWN_MS = 10_000;
/** The lanes for starting and for closing. Those of workers count from 1. */
const [STARTING, CLOSING] = [0, -1];

export interface Settings {
  vitestDir: string;
  args: string[];
  env: Record<string, string>;
  /** Where Vitest runs, relative to the project's root. */
  dir: string;
  /** The user's own root. */
  original: string;
}

export class VitestStation implements Station {
  groups: TestGroup[] = [];
  mayHaveTwin = true;
  readonly #copy: Copy;
  readonly #settings: Settings;
  #host: HostProcess | undefined;
  #base: Overlay = new Map();
  #hasGlobalSetup = false;
  /** Files whose content the host may have seen differently. */
  #changed: string[] = [];
  #setupSites: Site[] = [];
  /** Groups whose runs may leave something outside the copy that lasts as long as the host. */
  readonly #leavers = new Set<string>();

  constructor(copy: Copy, settings: Settings) {
    this.#copy = copy;
    this.#settings = settings;
    this.#host = new HostProcess(copy, settings);
    trace(`host ${copy.number} starts`);
  }

  async open(overlay: Overlay, signal: AbortSignal): Promise<Unsure | undefined> {
    this.#copy.lay(overlay);
    this.#copy.setMutated(false);
    const host = (this.#host ??= new HostProcess(this.#copy, this.#settings));
    const configured = await host.ask(STARTING, { kind: 'configure', args: this.#settings.args }, signal);
    if (configured.kind !== 'configured') return this.#giveUp(configured);
    this.#hasGlobalSetup = configured.hasGlobalSetup;
    const reply = await host.ask(STARTING, { kind: 'set-up' }, signal).catch(async (error: unknown) => {
      await this.close();
      throw error;
    });
    if (reply.kind !== 'ready') return this.#giveUp(reply);
    this.#base = overlay;
    this.groups = reply.groups.map(({ id, files }) => ({ id, files: files.map((file) => this.#relative(file)) }));
    this.#copy.keep();
    trace(`host ${this.#copy.number} is ready`);
    const { sites, wroteOutside } = this.#copy.readJournal();
    this.#setupSites.push(...sites);
    // Two global set-ups that start a server or prepare a database would spoil each other.
    this.mayHaveTwin = !wroteOutside && ['none', 'variable'].includes(reply.setupContact);
    return undefined;
  }

  async runBeside(lane: number, plan: Plan, signal: AbortSignal): Promise<Run | Unsure | undefined> {
    const host = this.#host;
    if (!host) return undefined;
    const { reply, durationMs } = await this.#ask(host, lane, plan, true, signal);
    // There is no telling which of the runs ended the host.
    if (reply.kind === 'ended' && this.#host === host) this.#host = undefined;
    if (reply.kind !== 'ran' || this.#maySpoil(plan, reply.report)) return undefined;
    return this.#conclude(plan, reply, { durationMs, altered: [] });
  }

  async runAlone(lane: number, plan: Plan, signal: AbortSignal): Promise<Run | Unsure> {
    if (plan.mutant && plan.mutant.site === undefined && this.#hasGlobalSetup) {
      return { unsure: 'the global set-up would have to run again for each edit' };
    }
    const unsure = this.#host ? undefined : await this.open(this.#base, signal);
    if (unsure) return unsure;
    const { reply, durationMs } = await this.#ask(this.#host!, lane, plan, false, signal);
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
    const { report, leftProcesses } = reply;
    const altered = leftProcesses || this.#maySpoil(plan, report) ? await this.#shutDown() : this.#restore(report);
    return this.#conclude(plan, reply, { durationMs, altered });
  }

  leave(lane: number): void {
    void this.#host?.ask(lane, { kind: 'leave' }, new AbortController().signal);
  }

  async close(): Promise<Site[]> {
    const host = this.#host;
    this.#host = undefined;
    if (host && this.#hasGlobalSetup) {
      this.#copy.setMutated(false);
      const reply = await host.ask(CLOSING, { kind: 'close' }, AbortSignal.timeout(TEARDOWN_MS)).catch(() => undefined);
      if (reply?.kind === 'closed') this.#setupSites.push(...reply.inSetup, ...this.#copy.readJournal().sites);
    }
    await host?.kill();
    return this.#setupSites.splice(0);
  }

  async #ask(
    host: HostProcess,
    lane: number,
    { group, overlay, mutant, bail, limits, record, fresh = false }: Plan,
    readOnly: boolean,
    signal: AbortSignal,
  ): Promise<{ reply: Reply; durationMs: number }> {
    const changed = [...this.#changed.splice(0), ...this.#copy.lay(overlay)];
    if (!readOnly) this.#copy.setMutated(mutant !== undefined);
    host.child.limitMemory(limits.memoryMb);
    const order = { mutated: mutant !== undefined, site: mutant?.site, readOnly, bail, limits, record };
    const started = performance.now();
    const reply = await host.ask(lane, { kind: 'run', group: group.id, order, changed, fresh }, signal);
    const durationMs = performance.now() - started;

    const how = !mutant ? 'unmutated' : mutant.site === undefined ? 'edit' : `switch ${mutant.site}`;
    const { report, spent } = reply.kind === 'ran' ? reply : {};
    const facts = `${report?.end ?? reply.kind} in ${durationMs.toFixed(1)} ms, contact ${report?.contact}`;
    trace(`worker ${lane}, ${how}, ${group.files[0]}: ${facts}`);
    if (!mutant && report?.failures[0]) trace(report.failures[0].message);
    if (spent) trace(`worker ${lane} needs a new process: ${spent}`);
    return { reply, durationMs };
  }

  /** What the global set-up holds may be what made the unmutated tests fail. */
  #maySpoil({ mutant }: Plan, { end }: Report): boolean {
    return this.#hasGlobalSetup && !mutant && end !== 'passed';
  }

  #conclude(
    { group, mutant, record }: Plan,
    { report, inSetup }: Extract<Reply, { kind: 'ran' }>,
    measured: Pick<Run, 'durationMs' | 'altered'>,
  ): Run | Unsure {
    const journal = this.#copy.readJournal();
    this.#setupSites.push(...inSetup);
    const site = mutant?.site;
    if (site !== undefined && [journal.sites, report.printed, inSetup].some((sites) => sites.includes(site))) {
      return { unsure: 'the mutant ran where it could not be switched on' };
    }
    const meetsSetup = reachesOutside(report.contact) || report.written.length > 0;
    if (journal.wroteOutside || (this.#hasGlobalSetup && meetsSetup)) this.#leavers.add(group.id);
    if (mutant && report.end === 'passed' && this.#leavers.has(group.id)) {
      return { unsure: 'its tests may pass on what earlier runs left in the global set-up, or outside the copy' };
    }
    if (report.doubt) return { unsure: report.doubt };
    return { ...this.#facts(report, journal, record !== undefined), ...measured };
  }

  async #shutDown(): Promise<string[]> {
    this.#setupSites = await this.close();
    return this.#copy.restore('unknown').altered;
  }

  async #giveUp(reply: Reply): Promise<Unsure> {
    const printed = lastWords(this.#host?.child.output() ?? '')
      .split('\n')
      .at(-1);
    await this.#shutDown();
    const reason = reply.kind === 'unsure' ? reply.reason : `Vitest ended unexpectedly: ${printed}`;
    return { unsure: withoutCopyPaths(reason.split('\n')[0]!, this.#copy) };
  }

  #restore({ written, loaded }: Report): string[] {
    if (written.length === 0) return [];
    const { altered } = this.#copy.restore(written);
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
      message: withoutCopyPaths(message, this.#copy),
    }));
    return {
      end: report.end,
      failures,
      testCount: report.end === 'timed-out' ? undefined : report.testCount,
      contact: journal.wroteOutside ? 'shared' : report.contact,
      inputs: report.written === 'unknown' || !record ? 'unknown' : within(root, [...report.loaded, ...report.read]),
      blocked: [
        ...journal.blocked,
        ...(reachesOutside(report.contact) ? failures.flatMap(({ message }) => blockedIn(message)) : []),
      ],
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
