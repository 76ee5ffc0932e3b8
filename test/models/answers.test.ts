/** The store as the agent's exchange and as a recording, and the command and function that fill it. */

import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { hasModel } from '../../src/models/index.ts';
import type { Request } from '../../src/models/model.ts';
import { isRunning } from '../../src/process/processes.ts';
import { openProject } from '../../src/project/project.ts';
import { refusal } from '../project/folder.ts';
import { everythingIn, home, open, outcomes, request, requests, SECRET, withoutVendors } from './asking.ts';

withoutVendors();

const echo = ({ prompt }: Request): string => `re: ${prompt.toUpperCase()}`;

describe('the agent', () => {
  test('is the default, whatever keys are set', async () => {
    vi.stubEnv('ANTHROPIC_API_KEY', SECRET);
    const place = home();
    expect(hasModel(await openProject(place.path), {})).toBe(false);
    expect((await open({}, place)).account.model).toBe('agent');
  });

  test('finds the answer to a reworded prompt that has the same basis, and to no other', async () => {
    const place = home();
    const first = await open({ model: 'agent' }, place);
    await first.ask([request('a', { prompt: 'at 11:25', basis: 'at' })]);
    writeFileSync(join(place.path, first.account.waiting[0]!.answerFile), 'mended');
    const again = ['at', 'other'].map((basis) => request('a', { prompt: 'at 11:26', basis }));
    expect(outcomes(await (await open({ model: 'agent' }, place)).ask(again))).toEqual(['answered', 'waiting']);
  });

  test('gets prompts in files, and its answers are read as they come', async () => {
    const place = home().write({ 'dé jà/x': '' }).at('dé jà');
    const asks = [request('a', { prompt: `Use ${SECRET}.` }), ...requests(6)];
    const first = await open({ model: 'agent' }, place);
    expect(outcomes(await first.ask(asks))).toEqual(Array(7).fill('waiting'));
    const [files, prompts] = (['answerFile', 'promptFile'] as const).map((key) =>
      first.account.waiting.map((one) => join(place.path, one[key])),
    );
    expect(readFileSync(prompts![0]!, 'utf8')).toMatch(/^Use \w*rEdAcTeD\w*\.$/);

    const texts = ['\uFEFFa\r\nb', Buffer.from('\uFEFFé', 'utf16le'), ' \n', 'x'.repeat(300_000), `use('${SECRET}')`];
    texts.forEach((text, n) => writeFileSync(files![n]!, text));
    symlinkSync(files![0]!, files![5]!);
    const second = await open({ model: 'agent' }, place);
    expect(await second.ask(asks)).toMatchObject([
      { text: 'a\nb' },
      { text: 'é' },
      { outcome: 'empty' },
      { outcome: 'too-long' },
      { text: expect.stringContaining('rEdAcTeD') },
      { outcome: 'waiting' },
      { outcome: 'waiting' },
    ]);
    expect(second.account.waiting).toEqual(first.account.waiting.slice(5));
    expect(readFileSync(files![0]!, 'utf8')).toBe(texts[0]);
    expect(everythingIn(place.at('..'))).not.toContain(SECRET);
  });

  test('records into --answers with no prompt, and leaves nothing stale', async () => {
    const place = home();
    for (const prompt of ['Old words.', 'New words.']) {
      await (await open({ model: 'agent', answers: 'rec' }, place)).ask([request('a', { prompt })]);
    }
    expect(everythingIn(place.at('.testbite/local/requests'))).toBe('New words.');
    expect(readdirSync(join(place.path, 'rec/agent'))).toEqual([expect.stringMatching(/\.json$/)]);
    expect(everythingIn(place.at('rec'))).not.toContain('words');
  });

  test('is left no file by a dry run', async () => {
    const place = home();
    expect(await (await open({ dryRun: true }, place)).quote(requests(1))).toMatchObject([{ isStored: false }]);
    expect(readdirSync(place.path)).toEqual(['package.json']);
  });
});

describe('a recording', () => {
  test('replays by hash, else the latest by target, kind and round', async () => {
    const place = home({ model: 'agent' });
    const recorder = await open({ model: echo, answers: 'rec' }, place);
    for (const prompt of ['one', 'two', 'three']) await recorder.ask([request('a', { prompt })]);
    const replay = await open({ answers: 'rec' }, place);
    const asks = [{ prompt: 'one' }, { prompt: 'four' }, { round: 2 }, { kind: 'repair' as const }, { target: 'b' }];
    expect(await replay.ask(asks.map((more) => request('a', more)))).toMatchObject([
      { text: 're: ONE' },
      { text: 're: THREE' },
      ...Array.from({ length: 3 }, () => ({ outcome: 'not-recorded' })),
    ]);
    expect(replay.account.notes).toEqual([
      expect.stringContaining('1 of 2 recorded'),
      expect.stringContaining('rec: 3'),
    ]);
  });

  test('replays by hash even if no label can be read', async () => {
    const place = home();
    await (await open({ model: echo, answers: 'rec' }, place)).ask([request('a')]);
    const names = readdirSync(join(place.path, 'rec'), { recursive: true, encoding: 'utf8' });
    place.at('rec').write({ [names.find((name) => name.endsWith('.json'))!]: '<<<<<<<' });
    expect(await (await open({ answers: 'rec' }, place)).ask([request('a')])).toMatchObject([{ text: 're: TEST A.' }]);
  });

  test('is not matched loosely while a model can be asked', async () => {
    const asked = await open({ model: echo, answers: 'rec' });
    await asked.ask([request('a', { prompt: 'one' })]);
    expect(await asked.ask([request('a', { prompt: 'two' })])).toMatchObject([{ text: 're: TWO' }]);
  });

  test('must exist, and be of a known format', async () => {
    const place = home().write({ 'new/0123456789abcdef.json': { formatVersion: 2 } });
    expect((await refusal(() => open({ answers: 'none' }, place))).cause).toContain('"none", which is no folder');
    expect((await refusal(() => open({ answers: 'new' }, place))).remedy).toBe('Upgrade testbite.');
  });
});

describe('a function', () => {
  test('runs four at a time, and replies keep their order', async () => {
    const load = { now: 0, most: 0 };
    const asked = await open({
      async model({ target }) {
        load.most = Math.max(load.most, ++load.now);
        await new Promise((done) => setTimeout(done, target === 'f0' ? 20 : 0));
        load.now--;
        return target;
      },
    });
    expect(await asked.ask(requests(9))).toEqual(
      requests(9).map(({ target }) => ({ outcome: 'answered', text: target })),
    );
    expect(load.most).toBe(4);
  });

  test('that is stopped has kept each answer that arrived', async () => {
    const [place, stop, calls] = [home(), new AbortController(), [] as string[]];
    const model = ({ target }: Request): Promise<string> | string => {
      calls.push(target);
      return target === 'f0' || stop.signal.aborted ? 'x' : new Promise(() => {});
    };
    const first = await open({ model }, place, stop.signal);
    const replies = first.ask(requests(6));
    await vi.waitFor(() => expect(calls).toHaveLength(5));
    expect((await first.quote(requests(2))).map(({ isStored }) => isStored)).toEqual([true, false]);
    stop.abort();
    expect(outcomes(await replies)).toEqual(['answered', ...Array(5).fill('stopped')]);
    expect(first.account.failure).toBeUndefined();
    await (await open({ model }, place)).ask(requests(2));
    expect(calls.slice(5)).toEqual(['f1']);
  });

  test('that works on one call at a time has the whole time limit for each', async () => {
    vi.stubEnv('TESTBITE_MODEL_TIMEOUT', '10');
    let line: Promise<unknown> = Promise.resolve();
    const slowly = (): Promise<string> => new Promise((done) => setTimeout(done, 8000, 'x'));
    const asked = await open({ model: () => (line = line.then(slowly)).then(String) });
    vi.useFakeTimers();
    onTestFinished(() => void vi.useRealTimers());
    const replies = asked.ask(requests(3));
    await vi.runAllTimersAsync();
    expect(outcomes(await replies)).toEqual(['answered', 'answered', 'answered']);
  });

  test('that throws fails its request only', async () => {
    const asked = await open({ model: ({ target }) => (target === 'f0' ? Promise.reject(new Error(SECRET)) : 'x') });
    expect(outcomes(await asked.ask(requests(2)))).toEqual(['command-failed', 'answered']);
    expect(asked.account.failure?.cause).toMatch(/threw Error: \w*rEdAcTeD/);
  });

  test('whose answers cannot be stored is refused at once, or told of later', async () => {
    const place = home().write({ file: '' });
    expect((await refusal(() => open({ model: echo, answers: 'file' }, place))).cause).toContain('Cannot store');
    const asked = await open({ model: () => (place.remove('rec').write({ rec: '' }), 'x'), answers: 'rec' }, place);
    expect(outcomes(await asked.ask(requests(1)))).toEqual(['answered']);
    expect(asked.account.notes).toEqual([expect.stringContaining('could not be stored')]);
  });
});

describe('a command', () => {
  test("gets the prompt, the request and the user's environment, where testbite ran", async () => {
    vi.stubEnv('FLAVOUR', 'mint');
    const place = home().write({ 'src/here': 'src' }).at('src');
    const modelCommand = 'echo "$TESTBITE_REQUEST_KIND $TESTBITE_TEST_FILE $FLAVOUR $(cat here) $(cat)"';
    const replies = await (await open({ modelCommand }, place)).ask([request('a', { kind: 'repair' })]);
    expect(replies).toEqual([{ outcome: 'answered', text: 'repair test/a.test.js mint src Test a.\n' }]);
  });

  test.for([
    ['echo sorry >&2; exit 5', { outcome: 'command-failed', reason: 'the command exited with 5: sorry' }],
    ['no-such-program', { outcome: 'command-failed', reason: expect.stringContaining('127') }],
    ['true', { outcome: 'empty' }],
    ['yes', { outcome: 'too-long' }],
    ['sleep 600 & echo done', { text: 'done\n' }],
  ] as const)('%s ends in a named outcome', async ([modelCommand, reply]) => {
    const unread = request('a', { prompt: 'word '.repeat(20_000) });
    expect(await (await open({ modelCommand })).ask([unread])).toMatchObject([reply]);
  });

  test('is ended on a stop, with all that it started', async () => {
    const [place, stop] = [home(), new AbortController()];
    const asked = await open({ modelCommand: 'sleep 600 & echo $! > draft; mv draft pid; wait' }, place, stop.signal);
    const replies = asked.ask(requests(1));
    const file = join(place.path, 'pid');
    await vi.waitFor(() => expect(existsSync(file)).toBe(true), 30_000);
    stop.abort();
    expect(outcomes(await replies)).toEqual(['stopped']);
    await vi.waitFor(() => expect(isRunning(Number(readFileSync(file, 'utf8')))).toBe(false), 30_000);
  });

  test('has a time limit', async () => {
    vi.stubEnv('TESTBITE_MODEL_TIMEOUT', '0.05');
    const replies = await (await open({ modelCommand: 'sleep 600' })).ask(requests(1));
    expect(replies).toEqual([{ outcome: 'unreachable', reason: 'no answer came within 0.05 s' }]);
  });

  test('cannot be combined with a model, nor come from the config', async () => {
    expect((await refusal(() => open({ model: 'agent', modelCommand: 'cat' }))).cause).toContain('Both');
    for (const key of ['modelCommand', 'modelUrl']) {
      expect((await refusal(() => open({}, home({ [key]: 'x' })))).cause).toContain(`unknown key, "${key}"`);
    }
  });
});
