/** Finds, for each target of a hunt, a file in which its tests really run, before any model is asked for them. */

import { join, posix } from 'node:path';
import type { UserError } from '../../../core/errors.ts';
import { isUnsure } from '../../../core/run.ts';
import type { Source } from '../../../core/source.ts';
import { sampleFor } from '../../../harden/dossier.ts';
import { homeAt } from '../../../harden/homes.ts';
import { Library } from '../../../harden/library.ts';
import type { Target } from '../../../hunt/target.ts';
import { languageOf } from '../../../languages/index.ts';
import { secretsIn } from '../../../project/secrets.ts';
import { textOf } from '../../../project/source.ts';
import type { Seat, Sitting } from '../../sitting.ts';
import { firstPatterns, isLikelyRun, listedAmong } from './guesses.ts';
import { Names } from './names.ts';
import { type Fault, probe } from './probe.ts';
import { type Precedent, SAMPLE_NAME, type Sampler, samplerFor } from './sample.ts';
import type { GroundOptions, Stand } from '../ground.ts';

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
    const places = new Map<Target, Place>();
    const faults = new Map<Target, Fault>();
    while (open.size > 0) {
      const offers: Offer[] = [];
      for (const [target, others] of open) {
        const { value } = await others.next();
        if (value) offers.push(value);
        else open.delete(target);
      }
      const found = await this.#faultsOf(seat, offers);
      for (const offer of offers) {
        const { target, file, isNew, fileFor, sample, isCommonJs } = offer;
        const fault = found.get(offer);
        // The first way is the likeliest, so of two faults of a kind its own says more.
        const known = faults.get(target);
        if (fault && (!known || (known.of === 'place' && fault.of !== 'place') || fault.of === 'source'))
          faults.set(target, fault);
        if (!fault) places.set(target, { fileFor, sample, isCommonJs });
        if (!fault || fault.of === 'source') open.delete(target);
        if (!fault && !isNew) this.#notes.push(`The test command runs no new file, so new tests would join ${file}.`);
      }
    }
    return new Map(targets.map((target) => [target, places.get(target) ?? faults.get(target)!.error]));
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
    const bare: Precedent = { root, runner, suites, source: target.file };
    const offer = async (precedent: Precedent, fileFor: Place['fileFor']): Promise<Offer> => {
      const { file, existing } = fileFor('spec');
      const sampler = await samplerFor(precedent, file);
      const [sample, isNew] = [sampler.textOf(SAMPLE_NAME), existing === undefined];
      const isLikely = isNew && isLikelyRun(file, precedent, library.tests);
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
    const listed = listedAmong(library.tests, bare);
    for (const file of new Set([...listed.slice(0, 1), ...besides.slice(0, 1).map((one) => one.file)])) {
      const home = await homeAt(file, file, await sitting.groundsOf(seat));
      const precedent = {
        ...bare,
        beside: besides.find((one) => one.file === file) ?? { file, text: textOf(join(root, file)) },
      };
      if (typeof home !== 'string')
        yield offer(precedent, () => ({ file, existing: sitting.delivered.get(file) ?? home.before }));
    }
    for (const pattern of firstPatterns(bare).slice(0, besides.length > 0 ? 1 : undefined))
      yield offer(bare, named(pattern, []));
    return undefined;
  }

  async #faultsOf(seat: Seat, offers: Offer[]): Promise<Map<Offer, Fault | undefined>> {
    const { onProgress, project } = this.#sitting.setting;
    const { dryRun, mutation, until, facades, model = project.config.model, modelUrl, modelCommand } = this.#options;
    const isPaid = (model !== undefined && model !== 'agent') || (modelUrl ?? modelCommand) !== undefined;
    const isTrusting = mutation === false && !isPaid && !isUnsure(seat.surveyed.suites.fast);
    // Only a run tells which copy of a Python module is imported.
    const isTrusted = ({ isLikely, file }: Offer): boolean => isLikely && isTrusting && !file.endsWith('.py');
    const doubted = dryRun || until ? [] : offers.filter((offer) => !isTrusted(offer));
    if (doubted.length === 0) return new Map();
    onProgress?.({ kind: 'stage', title: 'Finding a place for new tests' });

    // The units of one file fare alike in one folder.
    const keyOf = ({ target, file, isNew }: Offer): string => `${target.file}\0${isNew ? posix.dirname(file) : file}`;
    const spokesmen = new Map(doubted.map((offer) => [keyOf(offer), offer]));
    const spots = [...spokesmen.values()].map(({ target, ...offer }) => {
      const importing = facades?.get(target)?.importFrom(offer.file, offer) ?? '';
      return { ...offer, source: target.file, importing };
    });
    const faults = await probe(this.#sitting, seat, spots);
    const keys = [...spokesmen.keys()];
    return new Map(doubted.map((offer) => [offer, faults[keys.indexOf(keyOf(offer))]]));
  }
}
