/** Follows the tests of one file as jest-circus runs them, and reads their results. */

import { stripVTControlCharacters } from 'node:util';
import type { Order, TestFailure } from '../protocol.ts';
import { comparedIn } from '../warm/compared.ts';
import type { Located } from '../warm/driver.ts';
import { failureOf } from '../warm/failures.ts';
import { isSkipped, skipsAny } from '../warm/skipping.ts';
import type { CircusEvent, CircusTest, Environment, FileResult, GlobalConfig } from './jest-api.ts';

export class Progress {
  current: CircusTest | undefined;
  failures: TestFailure[] = [];
  testCount = 0;
  readonly #file: string;
  readonly #order: Pick<Order, 'bail' | 'skip' | 'only'>;
  /** Both by name, and in the order of the run, since tests may share a name. */
  readonly #started = new Map<string, CircusTest[]>();
  readonly #lines = new Map<string, number[]>();
  /** The results hold only copies of the errors, in which a map or a date is an empty object. */
  readonly #compared = new Map<string, Pick<TestFailure, 'compared'>>();
  #hasFailed = false;

  constructor(file: string, order: Pick<Order, 'bail' | 'skip' | 'only'>) {
    this.#file = file;
    this.#order = order;
  }

  follow(environment: Environment): void {
    const own = environment.handleTestEvent?.bind(environment);
    environment.handleTestEvent = (event, state) => {
      // An environment with a handler of its own may forgive a failure, and so may a retry.
      const isFinal = !own && !Reflect.get(environment.global, Symbol.for('RETRY_TIMES'));
      this.#hear(event, isFinal);
      return own?.(event, state);
    };
  }

  locate(test: CircusTest): Located {
    const name = titlesOf(test).join(' > ');
    return { file: this.#file, name, line: this.#lines.get(name)?.[this.#started.get(name)?.indexOf(test) ?? 0] ?? 0 };
  }

  read({ testExecError, testResults, snapshot }: FileResult, { updateSnapshot }: GlobalConfig): void {
    for (const { ancestorTitles, title, status, location, failureDetails, failureMessages } of testResults) {
      const name = [...ancestorTitles, title].join(' > ');
      if (location) this.#lines.set(name, [...(this.#lines.get(name) ?? []), location.line]);
      if (status === 'passed' || status === 'failed') this.testCount++;
      if (status !== 'failed') continue;
      const thrown = Object(failureDetails[0]) as { matcherResult?: unknown; stack?: unknown };
      const { matcherResult } = thrown;
      const stack = stripVTControlCharacters(failureMessages[0] ?? '');
      const message = stack.split(/\n\s+at /)[0]!.replace(/^Error: /, '');
      const test = { file: this.#file, name, line: location?.line };
      const { trace } = thrown.stack ? failureOf('throw', thrown) : { trace: stack };
      this.failures.push({
        ...failureOf('throw', { matcherResult, message, stack }, test),
        trace,
        ...this.#compared.get(name),
      });
    }
    if (testExecError) this.fail(testExecError, 'hook');
    else if (testResults.length === 0) this.fail('Your test suite must contain at least one test.', 'load');
    else if (this.failures.length === 0 && updateSnapshot !== 'all' && snapshot.unchecked + snapshot.unmatched > 0)
      this.fail('A stored snapshot was not matched, or no test asked for it.', 'hook');
  }

  fail(error: unknown, kind: TestFailure['kind']): void {
    const failure = failureOf(kind, error, { file: this.#file, name: '' });
    this.failures.push({ ...failure, message: stripVTControlCharacters(failure.message) });
  }

  #noteStart(test: CircusTest): void {
    const name = titlesOf(test).join(' > ');
    const earlier = this.#started.get(name) ?? [];
    if (!earlier.includes(test)) this.#started.set(name, [...earlier, test]);
  }

  #hear({ name, test }: CircusEvent, isFinal: boolean): void {
    if (name === 'test_start') {
      this.current = test;
      this.#noteStart(test!);
      const order = this.#order;
      if ((this.#hasFailed && order.bail) || (skipsAny(order) && isSkipped(order, this.#file, titlesOf(test!))))
        test!.mode = 'skip';
    } else if (name === 'test_done') {
      this.current = undefined;
      if (test!.errors.length > 0) this.#compared.set(titlesOf(test!).join(' > '), comparedIn(test!.errors.flat()[0]));
      this.#hasFailed ||= isFinal && test!.errors.length > 0;
    }
  }
}

function titlesOf(test: CircusTest): string[] {
  return test.parent ? [...titlesOf(test.parent), test.name] : [];
}
