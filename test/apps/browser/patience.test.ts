import { expect, test } from 'vitest';
import { Patience, WAIT_MS } from '../../../src/apps/browser/patience.ts';
import type { Played } from '../../../src/apps/browser/run.ts';
import { failing, SUBJECT, WRONG_TEXT } from './played.ts';

const { again, usual, patient } = WAIT_MS;

async function judged(times: number, page: (waitMs: number) => Played, isAlive = true) {
  const [kinds, waits, settled]: [string[], number[], boolean[]] = [[], [], []];
  const patience = new Patience({
    play: async (_, { waitMs, settles }) => (waits.push(waitMs), settled.push(settles), page(waitMs)),
    reset: async () => isAlive,
  });
  while (kinds.length < times) kinds.push((await patience.judge(SUBJECT)).evidence.kind);
  return { kinds, waits, settled };
}

test('a page at rest gets the usual time once, and is let settle when it is tried again', async () => {
  expect(await judged(2, (restMs) => failing(WRONG_TEXT, { restMs }))).toEqual({
    kinds: ['failed', 'failed'],
    waits: [usual, again],
    settled: [false, true],
  });
});

test.each([{ pending: [{ name: 'GET /notes', ms: 4000 }] }, { restMs: 300 }])(
  'a slow page is waited for: %j',
  async (motion) => {
    const page = (waitMs: number): Played => (waitMs < patient ? failing(WRONG_TEXT, motion) : { hasPassed: true });
    expect(await judged(2, page)).toMatchObject({ kinds: ['passed', 'passed'], waits: [usual, patient, patient] });
  },
);

test('a request that is never answered is no failure, even under a spinner', async () => {
  expect(
    (await judged(1, () => failing(WRONG_TEXT, { restMs: 100, pending: [{ name: 'GET /notes', ms: 4000 }] }))).kinds,
  ).toEqual(['void']);
});

test('a page with a clock can still fail', async () => {
  const page = (): Played => failing(WRONG_TEXT, { restMs: 100 });
  expect(await judged(2, page)).toMatchObject({ kinds: ['failed', 'failed'], waits: [usual, patient, again] });
});

test('another failure in the short time does not pass for the known one', async () => {
  const page = (waitMs: number): Played => failing(waitMs === again ? WRONG_TEXT.replace('"a"', '"…"') : WRONG_TEXT);
  expect((await judged(2, page)).waits).toEqual([usual, again, usual]);
});

test('an app that has died is not started anew behind the back of the trial', async () => {
  const page = (): Played => failing(WRONG_TEXT, { restMs: 100 });
  expect(await judged(1, page, false)).toMatchObject({ kinds: ['void'], waits: [usual] });
});
