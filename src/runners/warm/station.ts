/** A host and its private copy: lays out each plan there, has the host run it, and restores the copy. */

import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { Site } from '../../core/language.ts';
import {
  type Contact,
  EVERY_FILE,
  type Overlay,
  type Plan,
  reachesOutside,
  type Run,
  type TestGroup,
  type TestRef,
  type Unsure,
} from '../../core/run.ts';
import type { Copy, Undone } from '../../core/runner.ts';
import { trace } from '../../core/trace.ts';
import type { Report } from '../../runtime/protocol.ts';
import { lastWords, straysAmong, withoutCopyPaths } from '../output.ts';
import { loadedVariables, variesByWorker } from '../preparation/loader.ts';
import type { Where } from '../runner.ts';
import { factsOf, within } from './facts.ts';
import type { Station } from './sharing.ts';
import { type HostCommand, HostProcess, type Reply } from './host-process.ts';

/** For the global teardown, which may have containers to stop. */
const TEARDOWN_MS = 10_000;
/** The lanes for starting and for closing. Those of workers count from 1. */
const [STARTING, CLOSING] = [0, -1];

export interface Settings extends HostCommand, Pick<Where, 'preparation' | 'loader'> {
  /** Those of the runner's command. */
  args: (copy: Copy) => string[];
  /** The user's own root. */
  original: string;
  /** By group, what outlives its unmutated tests. The stations of a suite share it. */
  usualLeftovers: Map<string, Report['leftovers']>;
}

export class HostStation implements Station {
  groups: TestGroup[] = [];
  mayHaveTwin = true;
  hasDearTesters = false;
  readonly #copy: Copy;
  #settings: Settings;
  #host: HostProcess | undefined;
  #base: Overlay = new Map();
  #hasGlobalSetup = false;
  #compilerMb = 0;
  #setupContact: Contact = 'none';
  /** Files whose content the host may have seen differently. */
  #changed: string[] = [];
  #setupSites: Site[] = [];
  /** What the runner has read for itself. Absolute paths. */
  readonly #setupInputs = new Set<string>();
  /** Groups whose runs may leave something outside the copy that lasts as long as the host. */
  readonly #leavers = new Set<string>();

  constructor(copy: Copy, settings: Settings) {
    this.#copy = copy;
    this.#settings = settings;
    // The copy may still be empty, so a host that loads modules as it starts has to wait for `open`.
    const flags = [...(settings.nodeFlags ?? []), settings.env.NODE_OPTIONS ?? process.env.NODE_OPTIONS].join(' ');
    if (settings.loader || /(?:^| )(?:-r|--require|--import|--env-file)|loader/.test(flags)) return;
    this.#host = new HostProcess(copy, settings, { isEarly: true });
    trace(`host ${copy.number} starts`);
  }

  async open(overlay: Overlay, signal: AbortSignal): Promise<Unsure | undefined> {
    const unready = await this.#prepare(signal);
    if (unready) return unready;
    this.#copy.lay(overlay);
    this.#copy.setMutated(false);
    const host = (this.#host ??= new HostProcess(this.#copy, this.#settings));
    const configured = await host.ask(STARTING, { kind: 'configure', args: this.#settings.args(this.#copy) }, signal);
    if (configured.kind !== 'configured') return this.#giveUp(configured);
    this.#hasGlobalSetup = configured.hasGlobalSetup;
    this.hasDearTesters = configured.hasDearTesters;
    const reply = await host.ask(STARTING, { kind: 'set-up' }, signal).catch(async (error: unknown) => {
      await this.close();
      throw error;
    });
    if (reply.kind !== 'ready') return this.#giveUp(reply);
    this.#base = overlay;
    this.#setupContact = reply.setupContact;
    for (const file of reply.setupInputs) this.#setupInputs.add(file);
    this.groups = reply.groups.map(({ id, files }) => ({ id, files: files.map((file) => this.#relative(file)) }));
    this.#copy.keep();
    trace(`host ${this.#copy.number} is ready`);
    const { sites, wroteOutside } = this.#copy.readJournal();
    this.#setupSites.push(...sites);
    // Two global set-ups that start a server or prepare a database would spoil each other.
    this.mayHaveTwin = !wroteOutside && ['none', 'variable'].includes(reply.setupContact);
    return undefined;
  }

  get mayStay(): boolean {
    return this.#host !== undefined && !this.#hasGlobalSetup && !this.#settings.unseenInputs?.length;
  }

  rebase(overlay: Overlay): boolean {
    if (!this.mayStay) return false;
    this.#changed.push(...this.#copy.lay(overlay));
    const overlaid = [...overlay.keys()].map((file) => join(this.#copy.root, file));
    this.#base = overlay;
    return ![...this.#changed, ...overlaid].some((file) => this.#setupInputs.has(file));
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
    const isEdit = plan.mutant !== undefined && plan.mutant.site === undefined;
    if (isEdit && this.#hasGlobalSetup) {
      return { unsure: 'the global set-up would have to run again for each edit' };
    }
    if (isEdit && this.#editsConstEnum(plan)) {
      return { unsure: 'a compiler may have copied the values of a `const enum` into other files' };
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
    const undone = leftProcesses || this.#maySpoil(plan, report) ? await this.#shutDown() : this.#restore(report);
    const created = straysAmong(undone.created, this.#copy);
    return this.#conclude(plan, reply, { durationMs, altered: undone.altered, created });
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
    { group, overlay, mutant, bail, limits, record, explains, skip = [], only, isLean, fresh = false }: Plan,
    readOnly: boolean,
    signal: AbortSignal,
  ): Promise<{ reply: Reply; durationMs: number }> {
    const changed = [...this.#changed.splice(0), ...this.#copy.lay(overlay)];
    if (!readOnly) this.#copy.setMutated(mutant !== undefined);
    host.child.limitMemory(limits.memoryMb + this.#compilerMb);
    const inCopy = ({ file, name }: TestRef): TestRef => ({ file: join(this.#copy.root, file), name });
    const selection = { skip: skip.map(inCopy), only: only?.map(inCopy), isLean };
    const manner = { readOnly, bail, limits, record, explains };
    const order = { mutated: mutant !== undefined, site: mutant?.site, ...manner, ...selection };
    const started = performance.now();
    const reply = await host.ask(lane, { kind: 'run', group: group.id, order, changed, fresh }, signal);
    const durationMs = performance.now() - started;

    const how = !mutant ? 'unmutated' : mutant.site === undefined ? 'edit' : `switch ${mutant.site}`;
    const { report, spent } = reply.kind === 'ran' ? reply : {};
    this.#compilerMb = Math.max(this.#compilerMb, report?.compilerMb ?? 0);
    const facts = `${report?.end ?? reply.kind} in ${durationMs.toFixed(1)} ms, contact ${report?.contact}`;
    trace(`worker ${lane}, ${how}, ${isLean ? `only ${only?.[0]?.name}` : group.files[0]}: ${facts}`);
    if (reply.kind === 'unsure') trace(reply.reason);
    if (!mutant && report?.failures[0]) trace(report.failures[0].message);
    if (spent) trace(`worker ${lane} needs a new process: ${spent}`);
    return { reply, durationMs };
  }

  async #prepare(signal: AbortSignal): Promise<Unsure | undefined> {
    const settings = this.#settings;
    await settings.preparation?.ready(this.#copy, signal);
    if (!settings.loader) return undefined;
    if (await variesByWorker(this.#copy, settings, signal)) {
      return { unsure: 'a variable that the test script loads depends on TESTBITE_WORKER' };
    }
    this.#settings = { ...settings, loader: undefined, env: await loadedVariables(this.#copy, settings, signal) };
    return undefined;
  }

  #editsConstEnum({ overlay }: Plan): boolean {
    const isEdited = ([file, text]: [string, string]): boolean => text !== this.#base.get(file);
    return (
      this.#settings.runner !== 'vitest' &&
      [...overlay].filter(isEdited).some(([, text]) => /\bconst\s+enum\b/.test(text))
    );
  }

  /** What the global set-up holds may be what made the unmutated tests fail. */
  #maySpoil({ mutant }: Plan, { end }: Report): boolean {
    return this.#hasGlobalSetup && !mutant && end !== 'passed';
  }

  #conclude(
    plan: Plan,
    { report, inSetup, tester }: Extract<Reply, { kind: 'ran' }>,
    measured: Pick<Run, 'durationMs' | 'altered' | 'created'>,
  ): Run | Unsure {
    const { group, mutant, record, only } = plan;
    const journal = this.#copy.readJournal();
    this.#setupSites.push(...inSetup);
    for (const file of report.setupInputs) this.#setupInputs.add(file);
    const site = mutant?.site;
    if (site !== undefined && [journal.sites, report.printed, inSetup].some((sites) => sites.includes(site))) {
      return { unsure: 'the mutant ran where it could not be switched on' };
    }
    const meetsSetup = reachesOutside(report.contact) || report.written.length > 0;
    if (journal.wroteOutside || (this.#hasGlobalSetup && meetsSetup)) this.#leavers.add(group.id);
    const doubt = only || (plan.isOneOff && report.exitedEarly) ? undefined : this.#doubtAboutCommand(plan, report);
    if (doubt) return { unsure: doubt };
    if (record && !only) this.#settings.usualLeftovers.set(group.id, report.leftovers);
    const explainsFrom = plan.explains ? this.#settings.dir : undefined;
    const observed = { report, journal, explainsFrom, inSetup: record && this.#setupSites.splice(0) };
    const setupInputs = [...within(this.#copy.root, this.#setupInputs), ...(this.#settings.unseenInputs ?? [])];
    if (reachesOutside(this.#setupContact)) setupInputs.push(EVERY_FILE);
    const setup = { setupInputs, setupIsShared: this.#setupContact === 'shared' };
    return { ...factsOf(observed, this.#copy, this.#settings.original), ...measured, ...setup, process: tester };
  }

  /** Why the plain command might end otherwise than this run. */
  #doubtAboutCommand({ group, mutant, record }: Plan, { end, doubt, leftovers }: Report): string | undefined {
    if (mutant && end === 'passed' && this.#leavers.has(group.id))
      return 'its tests may pass on what earlier runs left in the global set-up, or outside the copy';
    if (doubt) return doubt;
    const outlives = !record && mutant && exceeds(leftovers, this.#settings.usualLeftovers.get(group.id));
    return outlives ? 'what outlives the tests may or may not fail the command' : undefined;
  }

  async #shutDown(): Promise<Undone> {
    this.#setupSites = await this.close();
    return this.#copy.restore('unknown');
  }

  async #giveUp(reply: Reply): Promise<Unsure> {
    const printed = lastWords(this.#host?.child.output() ?? '')
      .split('\n')
      .at(-1);
    await this.#shutDown();
    const reason = reply.kind === 'unsure' ? reply.reason : `the runner ended unexpectedly: ${printed}`;
    return { unsure: withoutCopyPaths(reason.split('\n')[0]!, this.#copy) };
  }

  #restore({ written, loaded }: Report): Undone {
    if (written.length === 0) return { altered: [], created: [] };
    const { altered, created } = this.#copy.restore(written);
    // Tests may import what they wrote, and will write something else under the next mutant.
    this.#changed.push(
      ...altered.map((file) => join(this.#copy.root, file)),
      ...loaded.filter((file) => !existsSync(file)),
    );
    return { altered, created };
  }

  #relative(path: string): string {
    return relative(this.#copy.root, path);
  }
}

function exceeds(left: Report['leftovers'], usual: Report['leftovers'] = { open: 0, errors: 0 }): boolean {
  return left !== undefined && (left.open > usual.open || left.errors > usual.errors);
}
