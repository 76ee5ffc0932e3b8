/** When the hook sends an agent back, with a stand-in for `check`. */

import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { expect, test, vi } from 'vitest';
import type { Run } from '../../src/core/run.ts';
import { noTestRan, redSuite } from '../../src/engine/refusals.ts';
import { type Concern, refusalAsConcern } from '../../src/hook/concerns.ts';
import { eventOf, readEvent } from '../../src/hook/event.ts';
import { answer } from '../../src/hook/index.ts';
import { judge, type Judgement } from '../../src/hook/judge.ts';
import { printReply, type Reply } from '../../src/hook/reply.ts';
import { SessionFile } from '../../src/hook/sessions.ts';
import { loopholesText, reasonFor } from '../../src/hook/wording.ts';
import { type Folder, folder, isolate } from '../project/folder.ts';

vi.mock('../../src/hook/judge.ts', () => ({ judge: vi.fn<typeof judge>() }));
isolate();

const PROMPT = { hook_event_name: 'UserPromptSubmit', prompt: 'Go on.' };
const AGAIN = { stop_hook_active: true };
const SILENT = { toUser: [] };

let edits = 0;

async function call({ path }: Folder, fields: object = {}): Promise<Reply> {
  const reply: Reply = { toUser: [] };
  const event = eventOf({ session_id: 's', cwd: path, ...fields });
  await answer({
    event,
    reply,
    maxTime: 1,
    deadline: Date.now(),
    tell: async (fault) => void reply.toUser.push(String(fault)),
  });
  return reply;
}

async function started(fields: object = {}): Promise<Folder> {
  const place = folder({ 'package.json': {}, 'a.js': '' });
  vi.mocked(judge).mockReset();
  expect(await call(place, { ...PROMPT, ...fields })).toEqual(SILENT);
  return place;
}

/** An edit in which `check` finds these, each as `kind name`. */
function edit(place: Folder, keys: string[], rest: Partial<Judgement> = {}): Folder {
  const concerns = keys.map((key) => ({ kind: key.split(' ')[0] as Concern['kind'], key, group: key, lines: [key] }));
  vi.mocked(judge).mockResolvedValue({ concerns, gaps: [], isOutOfTime: false, faults: [], ...rest });
  return place.write({ 'a.js': `f(${edits++});\n` });
}

const judgedFiles = (): string[] => vi.mocked(judge).mock.lastCall![1].map(({ file }) => file);

test('runs nothing for a turn with no change, or one that was cut short', async () => {
  const place = await started();
  expect(await call(place)).toEqual(SILENT);
  edit(place, ['survivor a']);
  expect(await call(place, { status: 'aborted' })).toEqual(SILENT);
  await call(place, PROMPT);
  expect(await call(place)).toEqual(SILENT);
  expect(judge).not.toHaveBeenCalled();
});

test('raises each once, checks the fix, and gives up after three rounds, whatever the agent says', async () => {
  const place = await started();
  expect((await call(edit(place, ['survivor a']))).toAgent).toContain('survivor a');
  const second = await call(edit(place, ['survivor a', 'placebo b']));
  expect(second.toAgent).toContain('placebo b');
  expect(second.toAgent).not.toContain('survivor a');
  await call(place, { ...PROMPT, prompt: second.toAgent });
  expect((await call(edit(place, ['survivor c']))).toAgent).toContain('survivor c');
  expect(await call(edit(place, ['survivor d']))).toEqual({ toUser: [expect.stringMatching(/3 times[^]*survivor d/)] });
  await call(place, PROMPT);
  expect(await call(edit(place, ['survivor a']))).toEqual(SILENT);
  expect((await call(edit(place, ['survivor e']), { loop_count: 3 })).toAgent).toBeUndefined();
});

test('hands back a red suite once, and again after it has been green', async () => {
  const place = await started();
  expect((await call(edit(place, ['red a']))).toAgent).toContain('red a');
  expect(await call(edit(place, ['red a', 'survivor b']), AGAIN)).toEqual({
    toUser: [expect.stringContaining('still fail')],
  });
  expect((await call(edit(place, ['red a', 'survivor b']))).toAgent).toContain('survivor b');
  await call(edit(place, []));
  expect((await call(edit(place, ['red a']))).toAgent).toContain('red a');
});

test('answers two calls for one stop once, together or in turn', async () => {
  const place = edit(await started(), ['survivor a']);
  const replies = await Promise.all([call(place), call(place)]);
  expect(replies.filter(({ toAgent }) => toAgent)).toHaveLength(1);
  expect(await call(place)).toEqual(SILENT);
  await call(place.write({ 'a.test.js': 'f();\n' }), AGAIN);
  expect(judgedFiles()).toEqual(['a.js', 'a.test.js']);
});

test('does not block with no record of it', async () => {
  const place = edit(await started(), ['survivor a']);
  const transcript = { transcript_path: join(folder({ log: { timestamp: '2020-01-01' } }).path, 'log') };
  expect(await call(place.remove('.testbite'), { ...transcript, ...AGAIN })).toEqual({
    toUser: [expect.stringContaining('survivor a')],
  });
  place.remove('.testbite').write({ '.testbite': '' });
  expect(await call(place, transcript)).toEqual({ toUser: [expect.stringMatching(/cannot be written[^]*survivor a/)] });
});

test('tells the user of a fault and of time that ran out, and tries once more', async () => {
  const place = await started();
  expect(await call(edit(place, [], { faults: ['broken'] }))).toEqual({ toUser: ['broken'] });
  expect(await call(edit(place, [], { isOutOfTime: true }))).toEqual({
    toUser: [expect.stringContaining('time ran out')],
  });
  expect(await call(place)).toEqual(SILENT);
  await call(edit(place, [], { faults: ['broken'] }));
  expect(await call(place)).toEqual({ toUser: ['broken'] });
});

test('shows a loophole once, also when the user breaks in, and through the agent in Cursor', async () => {
  const place = await started();
  const skip = (name: string): Folder => place.write({ [`${name}.test.js`]: `it.skip('${name}');\n` });
  expect((await call(edit(skip('one'), ['survivor a']))).toUser.join()).toContain("it.skip('one')");
  expect((await call(skip('two'), PROMPT)).toUser.join().match(/skip\('\w+/g)).toEqual(["skip('two"]);
  const cursor = { conversation_id: 's', loop_count: 0 };
  expect((await call(skip('three'), cursor)).toAgent).toMatch(/skip\('three[^]*Repeat this to the user/);
  expect(await call(place, { ...cursor, loop_count: 1 })).toEqual(SILENT);
});

test("leaves out the files that only another session's transcript names", async () => {
  const logs = folder({ own: 'a.js', other: 'a.js b.js' });
  const own = { transcript_path: join(logs.path, 'own') };
  const place = await started(own);
  await call(place, { ...PROMPT, session_id: 'other', transcript_path: join(logs.path, 'other') });
  await call(edit(place, []).write({ 'b.js': 'f();', 'c.js': 'g();' }), own);
  expect(judgedFiles()).toEqual(['a.js', 'c.js']);
});

test('keeps few sessions, and reads none of another version', () => {
  const { path } = folder();
  const fileOf = (id: number): SessionFile =>
    new SessionFile({ root: path, cwd: path, packageDir: path }, eventOf({ session_id: `../${id}` }));
  for (let id = 0; id < 40; id++) fileOf(id).write({ mark: { at: id, files: {} }, raised: [] });
  expect(readdirSync(join(path, '.testbite/local/hook')).length).toBeLessThanOrEqual(31);
  expect(fileOf(39).read()?.mark.at).toBe(39);
  writeFileSync(fileOf(39).path, '{"version":2,"session":{}}');
  expect(fileOf(39).read()).toBeUndefined();
});

test('takes a red suite for a concern, but not one that the sandbox fails', () => {
  const run = { end: 'failed', failures: [{ kind: 'exit', message: 'boom' }], blocked: [] } as unknown as Run;
  expect(refusalAsConcern(redSuite(run, 'npm test').problem)?.lines.slice(1)).toEqual([
    '  boom',
    'To see them fail: npm test',
  ]);
  const { problem } = redSuite(run, '');
  expect(refusalAsConcern({ ...problem, cause: `In packages/a: ${problem.cause}` })?.kind).toBe('red');
  expect(refusalAsConcern(redSuite({ ...run, blocked: ['/x'] }, '').problem)).toBeUndefined();
  expect(refusalAsConcern(noTestRan('').problem)).toBeUndefined();
});

test('a reason is short and ends with what to do, however much there is', () => {
  const long = '##['.repeat(500);
  const concerns = (['red', 'placebo', 'survivor', 'uncovered'] as const).flatMap((kind) =>
    Array.from({ length: 50 }, (_, n) => ({
      kind,
      key: `${n}`,
      group: `${n}`,
      file: long,
      hasWitness: true,
      lines: Array<string>(30).fill(long),
    })),
  );
  const loopholes = concerns.map(({ key }) => ({ kind: key, file: '\u001B[2J', text: long }));
  const reason = reasonFor(concerns, loopholesText(loopholes, 1200).split('\n'));
  expect(reason.length).toBeLessThan(9800);
  expect(reason).toMatch(/What to do:\n(- .*\n)+$/);
  expect(reason).not.toContain('\u001B');
});

test('reads an event with a byte-order mark from a stream that stays open, and refuses a terminal', async () => {
  const input = new PassThrough();
  input.write('\uFEFF{"conversation_id":"c","workspace_roots":["/w"],"hook_event_name":"beforeSubmitPrompt"}\r\n');
  const event = await readEvent(input);
  expect(event).toMatchObject({ kind: 'prompt', session: 'c', folders: ['/w'] });
  expect(printReply(SILENT, event)).toBe('{"continue":true}\n');
  await expect(readEvent(Object.assign(new PassThrough(), { isTTY: true }))).rejects.toThrow('terminal');
  await expect(readEvent(new PassThrough().end('[{}'))).rejects.toThrow('no JSON object');
});
