/** Shares work among the lanes. What a task gives does not hang on the lane that took it. */

import type { Answer } from './facts.ts';
import { type Course, Lane, type Loaded, type Question } from './lane.ts';

/** Calls to a fork. It is fixed, so that results do not hang on the number of workers. */
const BATCH = 100;
/** Fewer would not repay a further copy, and its imports. */
const MUTANTS_TO_A_LANE = 15;

export class Lanes {
  readonly #lanes: Lane[];

  constructor(course: Course) {
    const { workers, mutants } = course.ground;
    const length = Math.min(workers, Math.ceil(mutants.length / MUTANTS_TO_A_LANE));
    this.#lanes = Array.from({ length }, (_, at) => new Lane(course, at + 1));
  }

  get loaded(): Promise<Loaded> {
    return this.#lanes[0]!.loaded;
  }

  async map<Task, Done>(tasks: Task[], work: (lane: Lane, task: Task) => Promise<Done>): Promise<Done[]> {
    const done: Done[] = [];
    const left = tasks.entries();
    await Promise.all(
      this.#lanes.map(async (lane) => {
        for (const [at, task] of left) done[at] = await work(lane, task);
      }),
    );
    return done;
  }

  async onOriginal(questions: Question[]): Promise<Answer[]> {
    const batches = Array.from({ length: Math.ceil(questions.length / BATCH) }, (_, at) =>
      questions.slice(at * BATCH, (at + 1) * BATCH),
    );
    return (await this.map(batches, (lane, batch) => lane.warm(batch))).flat();
  }

  async close(): Promise<void> {
    await Promise.all(this.#lanes.map((lane) => lane.close()));
  }
}
