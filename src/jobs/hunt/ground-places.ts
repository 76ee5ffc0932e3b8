/** Finds, for each target of a hunt, a file in which its tests really run, before any model is asked for them. */

import { join, posix } from 'node:path';
import { cannotJudge, type UserError } from '../../core/errors.ts';
import { isUnsure } from '../../core/run.ts';
import type { Source } from '../../core/source.ts';
import { sampleFor } from '../../harden/dossier.ts';
import { homeAt, thoseRun } from '../../harden/homes.ts';
import { Library } from '../../harden/library.ts';
import type { Target } from '../../hunt/target.ts';
import { languageOf } from '../../languages/index.ts';
import { secretsIn } from '../../project/secrets.ts';
import { textOf } from '../../project/source.ts';
import type { Seat, Sitting } from '../sitting.ts';
import { firstFiles, isLikelyRun, Names, settingsOf } from './ground-names.ts';
import { type Model, SAMPLE_NAME, type Sampler, samplerFor } from './ground-sample.ts';
import type { GroundOptions, Stand } from './ground.ts';

type Place = Pick<Stand, 'fileFor' | 'sample' | 'isCommonJs'>;

/** One way to place a target's tests. */
interface Offer extends Place {
  target: Target;
  /** That of the mode `spec`, which speaks for the others. */
  file: string;
  isNew: boolean;
  /** Nothing in the command or the runner's settings gives cause to doubt it. */
  isLikely: boolean;
  sampler: Sampler;
}

const OTHER_RUNNERS = /from ['"](?:@playwright\/test|cypress|tsd|bun:test)['"]|\bcy\.\w+\(/;
const MOST_FOLDERS = 3;
const CANARY = 'test_canary_sings';

export class Places {
  readonly #sitting: Sitting;
  readonly #options: GroundOptions;
  readonly #notes: string[];
  readonly #names: Names;

  constructor(sitting: Sitting, options: GroundOptions, notes: string[]) {
    this.#sitting = sitting;
    this.#options = options;
    this.#notes = notes;
    this.#names = new Names(sitting);
  }

  async at(seat: Seat, targets: Target[]): Promise<Map<Target, Place | UserError>> {
    const library = await this.#libraryOf(seat, targets[0]!);
    const open = new Map(targets.map((target) => [target, this.#offersFor(seat, target, library)]));
    const places = new Map<Target, Place | UserError>();
    while (open.size > 0) {
      const offers: Offer[] = [];
      for (const [target, others] of open) {
        const { value } = await others.next();
        if (value) offers.push(value);
        else open.delete(target);
      }
      const faults = await this.#faultsOf(seat, offers);
      for (const offer of offers) {
        const { target, file, isNew, fileFor, sample, isCommonJs } = offer;
        const fault = faults.get(offer);
        // The first way is the likeliest, so its fault says the most.
        if (!fault || fault.isFinal || !places.has(target))
          places.set(target, fault?.error ?? { fileFor, sample, isCommonJs });
        if (!fault || fault.isFinal) open.delete(target);
        if (!fault && !isNew) this.#notes.push(`The test command runs no new file, so new tests would join ${file}.`);
      }
    }
    return places;
  }

  async #libraryOf({ surveyed: { suites, survey } }: Seat, { file, interpreter }: Target): Promise<Library> {
    const { project } = this.#sitting.setting;
    const tests = survey.baselines.flatMap(({ group }) => group.files);
    const known = { language: languageOf(file)!, interpreter, secrets: secretsIn(project, []), tests };
    const isOwn = (test: string): boolean => !OTHER_RUNNERS.test(textOf(join(project.root, test)));
    return (await Library.open(project, suites.dir, known)).keeping(isOwn);
  }

  async *#offersFor(seat: Seat, target: Target, library: Library): AsyncGenerator<Offer, undefined> {
    const sitting = this.#sitting;
    const { root } = sitting.setting.project;
    const { suites } = seat.surveyed;
    const { runner } = await sitting.venueOf(seat);
    const bare: Model = { root, runner, suites, source: target.file };
    const offer = async (model: Model, fileFor: Place['fileFor']): Promise<Offer> => {
      const { file, existing } = fileFor('spec');
      const sampler = await samplerFor(model, file);
      const [sample, isNew] = [sampler.textOf(SAMPLE_NAME), existing === undefined];
      const isLikely = isNew && isLikelyRun(file, model, library.tests);
      return { target, file, fileFor, isNew, isLikely, sampler, sample, isCommonJs: sampler.isCommonJs };
    };
    const named = (beside: string, sources: string[]): Place['fileFor'] => {
      return (mode) => ({ file: this.#names.freeFile(target, mode, { beside, sources }) });
    };

    // The nearest test may be one that another command runs.
    const besides: Source[] = [];
    while (besides.length < MOST_FOLDERS) {
      const isNew = (test: string): boolean => !besides.some(({ file }) => posix.dirname(file) === posix.dirname(test));
      const near = await sampleFor(target.file, [target.name, ...target.aliases], library.keeping(isNew), new Map());
      if (!near) break;
      besides.push({ file: near.file, text: textOf(join(root, near.file)) });
      yield offer({ ...bare, beside: besides.at(-1) }, named(near.file, library.sources));
    }
    const settings = settingsOf(bare);
    const listed = library.tests.filter((test) => settings.includes(posix.relative(suites.dir || '.', test)));
    for (const file of new Set([...listed.slice(0, 1), ...besides.slice(0, 1).map((one) => one.file)])) {
      const home = await homeAt(file, file, await sitting.groundsOf(seat));
      const model = {
        ...bare,
        beside: besides.find((one) => one.file === file) ?? { file, text: textOf(join(root, file)) },
      };
      if (typeof home !== 'string')
        yield offer(model, () => ({ file, existing: sitting.delivered.get(file) ?? home.before }));
    }
    for (const pattern of firstFiles(bare).slice(0, besides.length > 0 ? 1 : undefined))
      yield offer(bare, named(pattern, []));
    return undefined;
  }

  /** A fault is final when no other file would fare better. */
  async #faultsOf(seat: Seat, offers: Offer[]): Promise<Map<Offer, { error: UserError; isFinal?: boolean }>> {
    const { suites } = seat.surveyed;
    const { onProgress, unprovable, project } = this.#sitting.setting;
    const { dryRun, mutation, until, model = project.config.model, modelUrl, modelCommand } = this.#options;
    const isPaid = (model !== undefined && model !== 'agent') || (modelUrl ?? modelCommand) !== undefined;
    const isTrusting = mutation === false && !isPaid && !isUnsure(suites.fast);
    const doubted = dryRun || until ? [] : offers.filter(({ isLikely }) => !(isLikely && isTrusting));
    const faults = new Map<Offer, { error: UserError; isFinal?: boolean }>();
    if (doubted.length === 0) return faults;
    onProgress?.({ kind: 'stage', title: 'Finding a place for new tests' });

    // The units of one file fare alike in one folder.
    const keyOf = ({ target, file, isNew }: Offer): string => `${target.file}\0${isNew ? posix.dirname(file) : file}`;
    const spokesmen = [...new Map(doubted.map((offer) => [keyOf(offer), offer])).values()];
    const blame = (one: Offer, error: UserError, isFinal = false): void => {
      for (const offer of doubted) if (keyOf(offer) === keyOf(one)) faults.set(offer, { error, isFinal });
    };
    const notRun = ({ file }: Offer): UserError =>
      cannotJudge(
        `\`${suites.command}\` would not run a new test in ${file}.`,
        'Add one test file that it runs, for new ones to follow, or give --test-command "…".',
      );

    const shown = await this.#sitting.rerun(
      seat,
      spokesmen.flatMap((offer) => this.#probesOf(offer)),
    );
    const running = spokesmen.filter((offer, at) => {
      const [sample, canary, loading] = shown.slice(3 * at).map(([evidence]) => evidence!);
      if (sample!.kind !== 'passed') blame(offer, cannotRun(offer, sample!.message));
      else if (canary!.kind === 'passed') blame(offer, notRun(offer));
      else if (loading!.kind !== 'passed') blame(offer, cannotLoad(offer, loading!.message), true);
      return !faults.has(offer);
    });
    // A runner that is handed a file runs it, whatever the plain command would. That matters to a test that is delivered.
    const cages = unprovable?.has(suites) ? [] : running.filter(({ isNew }) => isNew);
    const run = await thoseRun(
      cages.map(({ file, sampler }) => ({ file, canary: (name) => sampler.textOf(name, true) })),
      await this.#sitting.groundsOf(seat),
    );
    for (const offer of cages) if (!run.has(offer.file)) blame(offer, notRun(offer));
    return faults;
  }

  /** A test that passes, one that fails, and one that loads the unit. */
  #probesOf({ target, file, sampler, sample, isCommonJs }: Offer): { name: string; file: string; text: string }[] {
    const importing = this.#options.facades?.get(target)?.importFrom(file, { isCommonJs, sample }) ?? '';
    // A compiler drops an import whose names are not used.
    const modules = [...importing.matchAll(/(?:\bfrom |\brequire\(|\bimport\()(['"].+?['"])/g)];
    const loading = file.endsWith('.py')
      ? importing
      : modules
          .map(([, name]) => (importing.includes('require(') ? `require(${name});` : `import ${name};`))
          .join('\n');
    const passing = sampler.textOf(CANARY);
    const texts = [passing, sampler.textOf(CANARY, true), `${passing}\n${loading}\n`];
    return texts.map((text) => ({ name: CANARY, file, text }));
  }
}

const STRICT =
  "A model's tests run without the network, secret files and most variables: name what they need under `sandbox.allow` in testbite.config.json.";

function cannotRun({ file }: Offer, message: string): UserError {
  return cannotJudge(
    `No new test can run: even one in ${file} that only adds two numbers does not pass.\n  ${message}`,
    `Mend what keeps the runner from running it. ${STRICT}`,
  );
}

function cannotLoad({ target }: Offer, message: string): UserError {
  return cannotJudge(
    `No new test can import ${target.file}.\n  ${message}`,
    `Install what it needs, or let the runner compile it. ${STRICT}`,
  );
}
