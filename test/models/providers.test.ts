/** Each provider against a loopback server that speaks its wire format. */

import { describe, expect, test, vi } from 'vitest';
import { LiveModel } from '../../src/models/live.ts';
import type { Model } from '../../src/models/model.ts';
import { endpointOf } from '../../src/models/providers/endpoint.ts';
import { serverProvider } from '../../src/models/providers/server.ts';
import { Store } from '../../src/models/store.ts';
import { Secrets } from '../../src/secrets/index.ts';
import { folder, refusal } from '../project/folder.ts';
import { everythingIn, home, open, outcomes, request, requests, SECRET, withoutVendors } from './asking.ts';
import { chat, error, gemini, message, ollama, responses, type Said, serve } from './wire.ts';

withoutVendors();

const KEY = 'plain-old-words';
const BEARER = { authorization: `Bearer ${KEY}` };
const USER = [{ role: 'user', content: 'Test a.' }];
const output = (text: string): object => ({ type: 'output_text', text, annotations: [] });

const APIS = [
  {
    model: 'anthropic/claude-sonnet-4-5',
    variables: ['ANTHROPIC_API_KEY', 'ANTHROPIC_BASE_URL'],
    sent: {
      path: '/v1/messages',
      headers: { 'x-api-key': KEY, 'anthropic-version': '2023-06-01' },
      body: { model: 'claude-sonnet-4-5', max_tokens: 16_000, messages: [{ content: [{ text: 'Test a.' }] }] },
    },
    usd: 0.006,
    says: message,
    cutOff: [message('x', 'max_tokens'), message('x', 'model_context_window_exceeded')],
    refused: [message('', 'refusal')],
    spent: [error(429, { details: { error_code: 'enforced_spend_limit_reached' } })],
    busy: [error(429, {}, { 'retry-after': '0.05' }), error(529), error(504)],
  },
  {
    model: 'openai/gpt-5-mini',
    variables: ['OPENAI_API_KEY', 'OPENAI_BASE_URL'],
    sent: {
      path: '/v1/chat/completions',
      headers: BEARER,
      body: { model: 'gpt-5-mini', max_completion_tokens: 16_000, messages: USER },
    },
    usd: 0.00065,
    says: chat,
    cutOff: [chat('x', 'length')],
    refused: [chat(null, 'content_filter'), chat(null, 'stop', 'I will not.')],
    spent: [error(429, { type: 'insufficient_quota' })],
    busy: [error(429, {}, { 'retry-after-ms': '50', 'retry-after': '3600' }), error(408), error(409)],
  },
  {
    model: 'openai/gpt-5-codex',
    variables: ['OPENAI_API_KEY', 'OPENAI_BASE_URL'],
    sent: {
      path: '/v1/responses',
      headers: BEARER,
      body: {
        model: 'gpt-5-codex',
        max_output_tokens: 16_000,
        store: false,
        input: [{ content: [{ text: 'Test a.' }] }],
      },
    },
    usd: 0.00325,
    says: (text: string) => responses(output(text)),
    cutOff: [responses(output('x'), 'max_output_tokens')],
    refused: [responses({ type: 'refusal', refusal: 'I will not.' }), responses(output(''), 'content_filter')],
    spent: [error(429, { type: 'insufficient_quota' })],
    busy: [error(429, {}, { 'retry-after-ms': '50' }), error(503)],
  },
  {
    model: 'google/gemini-2.5-flash',
    variables: ['GEMINI_API_KEY', 'GOOGLE_GEMINI_BASE_URL'],
    sent: {
      path: '/v1beta/models/gemini-2.5-flash:generateContent',
      headers: { 'x-goog-api-key': KEY },
      body: { contents: [{ parts: [{ text: 'Test a.' }] }], generationConfig: { maxOutputTokens: 16_000 } },
    },
    usd: 0.0008,
    says: gemini,
    cutOff: [gemini('x', 'MAX_TOKENS')],
    refused: [
      { body: { promptFeedback: { blockReason: 'SAFETY' }, usageMetadata: { promptTokenCount: 1000 } } },
      ...['SAFETY', 'RECITATION', 'BLOCKLIST', 'PROHIBITED_CONTENT', 'SPII'].map((reason) => gemini('', reason)),
    ],
    spent: [error(429, { details: [{ violations: [{ quotaId: 'GenerateRequestsPerDayPerProject' }] }] })],
    busy: [error(429, { details: [{ violations: [{ quotaId: 'PerMinute' }] }, { retryDelay: '0.05s' }] }), error(503)],
  },
  {
    model: 'ollama/qwen3:8b',
    variables: ['TESTBITE_MODEL_API_KEY', 'OLLAMA_HOST'],
    sent: {
      path: '/api/chat',
      body: { model: 'qwen3:8b', messages: USER, stream: false, truncate: false, options: { num_ctx: 16_384 } },
    },
    usd: 0,
    says: ollama,
    cutOff: [ollama('x', 'length')],
    refused: [],
    spent: [error(402)],
    busy: [error(429, {}, { 'retry-after': '0.05' }), { status: 503, body: { error: 'server busy' } }],
  },
  {
    model: 'Qwen/Qwen3-8B',
    variables: ['TESTBITE_MODEL_API_KEY'],
    sent: { path: '/v1/chat/completions', headers: BEARER, body: { model: 'Qwen/Qwen3-8B', messages: USER } },
    usd: 0,
    says: chat,
    cutOff: [chat('x', 'length')],
    refused: [chat(null, 'content_filter'), chat(null, 'stop', 'I will not.')],
    spent: [error(402)],
    busy: [error(429, {}, { 'retry-after': '0.05' }), { status: 502, body: '<html>Bad gateway</html>' }],
  },
];

/** One call at a time, with no time between attempts. */
async function impatient(model: string, modelUrl: string, { limitMs = 60_000, maxCost = 2 } = {}): Promise<Model> {
  const provider = await serverProvider(endpointOf({ model, modelUrl }, { TESTBITE_MODEL_API_KEY: KEY }));
  const secrets = new Secrets({});
  const terms = { maxCost, patience: { limitMs, backoffMs: 0 }, secrets, signal: new AbortController().signal };
  return new LiveModel({ ...provider, width: 1 }, new Store(folder().path, secrets), terms);
}

describe.for(APIS)('$model', ({ model, variables: [keyVariable, urlVariable], says, ...api }) => {
  test('sends the documented request, counts the cost, and never pays twice', async () => {
    const { url, heard } = await serve(says('the test'));
    vi.stubEnv(keyVariable!, KEY);
    if (urlVariable) vi.stubEnv(urlVariable, url);
    const [options, place] = [{ model, modelUrl: urlVariable ? undefined : url }, home()];
    const [first, second] = [await open(options, place), await open(options, place)];
    for (const one of [first, second]) {
      expect(await one.ask([request('a')])).toEqual([{ outcome: 'answered', text: 'the test' }]);
    }
    expect(heard).toMatchObject([api.sent]);
    expect(first.account.cost).toMatchObject({ usd: expect.closeTo(api.usd, 8), inputTokens: 1000, outputTokens: 200 });
    expect(second.account).toMatchObject({ asked: 0, recalled: 1, cost: { usd: 0, inputTokens: 0 } });
  });

  test('names and stores what is cut off, refused or empty', async () => {
    const script = [...api.cutOff, ...api.refused, says('')];
    const { url, heard } = await serve(...script);
    const asked = await impatient(model, url);
    const replies = await asked.ask(requests(script.length));
    expect(outcomes(replies)).toEqual([
      ...api.cutOff.map(() => 'cut-off'),
      ...api.refused.map(() => 'refused'),
      'empty',
    ]);
    expect(await asked.ask(requests(script.length))).toEqual(replies);
    expect(heard).toHaveLength(script.length);
    expect(asked.account.cost.inputTokens).toBe(1000 * script.length);
    expect(asked.account.failure).toBeUndefined();
  });

  test('waits as long as it is told, and tries again', async () => {
    const { url, heard } = await serve(...api.busy, says('at last'));
    const asked = await impatient(model, url);
    expect(await asked.ask([request('a')])).toEqual([{ outcome: 'answered', text: 'at last' }]);
    expect(heard[1]!.at - heard[0]!.at).toBeGreaterThanOrEqual(50);
    expect(asked.account.failure).toBeUndefined();
  });

  test('makes no more calls after a fault that waiting cannot mend, and keeps what it has', async () => {
    const faults: [Said, string][] = [
      [error(401, { message: `Wrong key: ${KEY}` }), 'unauthorised'],
      [error(400, { details: [{ reason: 'API_KEY_INVALID' }] }), 'unauthorised'],
      [error(404), 'rejected'],
      [error(429, {}, { 'retry-after': '3600' }), 'rate-limited'],
      [api.spent[0]!, 'rate-limited'],
    ];
    for (const [said, lapse] of faults) {
      const { url, heard } = await serve(says('kept'), said);
      const asked = await impatient(model, url);
      const replies = await asked.ask(requests(3));
      expect(outcomes(replies)).toEqual(['answered', lapse, lapse]);
      expect(heard).toHaveLength(2);
      expect(asked.account.failure).toMatchObject({ cause: expect.stringContaining(url), exitCode: 3 });
      expect(JSON.stringify([replies, asked.account])).not.toContain(KEY);
    }
  });

  test('gives up on a server that stays ill, or speaks another language', async () => {
    const ill = await serve(error(500));
    expect(outcomes(await (await impatient(model, ill.url)).ask(requests(9)))).toEqual(Array(9).fill('server-error'));
    expect(ill.heard).toHaveLength(16);
    const odd = await serve(
      { body: '<html>Welcome</html>' },
      { body: '' },
      { body: { error: 'busy' } },
      { body: null },
    );
    const asked = await impatient(model, odd.url, { maxCost: 9 });
    expect(outcomes(await asked.ask(requests(4)))).toEqual(Array(4).fill('server-error'));
  });

  test('names a dead server', async () => {
    const server = await serve(says('unheard'));
    await server.close();
    const asked = await impatient(model, server.url);
    expect(outcomes(await asked.ask(requests(2)))).toEqual(['unreachable', 'unreachable']);
    expect(asked.account.failure?.cause).toContain('ECONNREFUSED');
  });
});

test('stops waiting for a server that never answers', async () => {
  const { url, heard } = await serve('silence');
  const asked = await impatient('m', url, { limitMs: 100 });
  expect(outcomes(await asked.ask(requests(3)))).toEqual(Array(3).fill('unreachable'));
  expect(heard.length).toBeLessThanOrEqual(1);
  expect(asked.account.failure?.remedy).toContain('TESTBITE_MODEL_TIMEOUT');
});

test('repeats a call that broke off only if both could be paid for', async () => {
  for (const [maxCost, outcome] of [
    [0.6, 'answered'],
    [0.3, 'unreachable'],
  ] as const) {
    const asked = await impatient('anthropic/claude-sonnet-4-5', (await serve('hang-up', message('x'))).url, {
      maxCost,
    });
    expect(outcomes(await asked.ask([request('a')]))).toEqual([outcome]);
  }
});

test('stores no fault', async () => {
  const [{ url }, place] = [await serve(error(401), chat('now')), home()];
  const ask = async (): Promise<string[]> => outcomes(await (await open({ modelUrl: url }, place)).ask([request('a')]));
  expect([await ask(), await ask()]).toEqual([['unauthorised'], ['answered']]);
});

test('goes on after a prompt that is too long, and asks a small model for less', async () => {
  const tooLong = error(400, { message: 'the request exceeds the available context size' });
  const tooMuch = error(400, { message: 'max_tokens is too large: 16000' });
  const { url, heard } = await serve(tooLong, tooMuch, chat('<think>```js\nno\n```</think>\nyes'));
  const asked = await impatient('m', url);
  expect(await asked.ask(requests(2))).toMatchObject([{ outcome: 'rejected' }, { text: 'yes' }]);
  expect(heard.map(({ body }) => body.max_tokens)).toEqual([16_000, 16_000, 4096]);
  expect(asked.account.failure).toBeUndefined();
});

test('refuses an endless response', async () => {
  const asked = await impatient('m', (await serve(chat('x'.repeat(9e6)), chat('x'.repeat(3e5)))).url);
  expect(outcomes(await asked.ask(requests(2)))).toEqual(['too-long', 'too-long']);
});

test("widens Ollama's context for a long prompt", async () => {
  const { url, heard } = await serve(ollama('x'));
  await (await impatient('ollama/m', `${url}/v1`)).ask([request('a', { prompt: 'word '.repeat(12_000) })]);
  expect(heard).toMatchObject([{ path: '/api/chat', body: { options: { num_ctx: 65_536, num_predict: 8192 } } }]);
});

describe('keys', () => {
  test('follow no redirect', async () => {
    const other = await serve(message('x'));
    const { url } = await serve({ status: 307, headers: { location: `${other.url}/v1/messages` }, body: '' });
    expect(outcomes(await (await impatient('anthropic/m', url)).ask([request('a')]))).toEqual(['rejected']);
    expect(other.heard).toEqual([]);
  });

  test('of a vendor reach another server only when --model names that vendor', async () => {
    const { url, heard } = await serve(chat('x'));
    vi.stubEnv('OPENAI_API_KEY', KEY);
    for (const model of ['m', 'openai/m']) await (await open({ model, modelUrl: url })).ask([request('a')]);
    expect(heard.map(({ headers }) => headers.authorization)).toEqual([undefined, BEARER.authorization]);
  });

  test('and other secrets are in no prompt, reply or stored file', async () => {
    const [{ url, heard }, place] = [await serve(chat(`${KEY} ${SECRET}`)), home()];
    vi.stubEnv('TESTBITE_MODEL_API_KEY', KEY);
    const replies = await (await open({ modelUrl: url }, place)).ask([request('a', { prompt: `Use ${SECRET}.` })]);
    const all = JSON.stringify([heard[0]!.body, replies, everythingIn(place)]);
    expect([all.includes(KEY), all.includes(SECRET), all.includes('rEdAcTeD')]).toEqual([false, false, true]);
  });

  test('in an address are sent, and not shown', async () => {
    const { url, heard } = await serve(error(401));
    const asked = await open({ modelUrl: `${url.replace('//', '//me:hush@')}/api/chat/completions?code=hush` });
    await asked.ask([request('a')]);
    const headers = { authorization: `Basic ${btoa('me:hush')}` };
    expect(heard).toMatchObject([{ path: '/api/chat/completions?code=hush', headers }]);
    expect(JSON.stringify(asked.account)).not.toContain('hush');
  });
});

test.for([
  ['anthropic/m', { ANTHROPIC_API_KEY: KEY }, 'https://api.anthropic.com/v1'],
  ['anthropic/m', { ANTHROPIC_BASE_URL: 'https://proxy.test/claude/v1/' }, 'https://proxy.test/claude/v1'],
  ['google/m', { GOOGLE_GEMINI_BASE_URL: 'https://proxy.test/v1' }, 'https://proxy.test/v1'],
  ['ollama/m', {}, 'http://127.0.0.1:11434/'],
  ['ollama/m', { OLLAMA_HOST: 'box.test' }, 'http://box.test:11434/'],
  ['ollama/m', { OLLAMA_HOST: '[::1]:80' }, 'http://[::1]/'],
] as const)('works out the address of %s from %j', ([model, env, address]) => {
  expect(endpointOf({ model }, env).url.href).toBe(address);
});

test.for([{ model: 'ollama/m' }, { modelUrl: 'http://box.test' }, { model: 'openai/m', modelUrl: 'http://box.test' }])(
  'asks %j for a key in a variable that it reads',
  (choice) => {
    const [, variable] = /Set (\w+)/.exec(endpointOf(choice, {}).keyRemedy)!;
    expect(endpointOf(choice, { [variable!]: KEY }).key).toBe(KEY);
  },
);

test.for([
  [{ model: 'gpt-5' }, {}, 'not a vendor'],
  [{ model: 'openai/' }, {}, 'not a vendor'],
  [{ model: 'constructor/x' }, {}, 'not a vendor'],
  [{ model: 'openai/m' }, { OPENAI_API_KEY: ' ' }, 'needs a key'],
  [{ model: 'openai/m' }, { OPENAI_API_KEY: 'two\nlines' }, 'OPENAI_API_KEY holds a space'],
  [{ modelUrl: 'localhost:8080' }, {}, 'starts with http://'],
] as const)('refuses %j with %j', async ([choice, env, cause]) => {
  expect((await refusal(() => endpointOf(choice, env))).cause).toContain(cause);
});
