/** The limit on cost, prices, and what reports say of them. */

import { setImmediate as turn } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Budget } from '../../src/models/budget.ts';
import { dollars } from '../../src/models/money.ts';
import { tariffOf } from '../../src/models/prices.ts';
import { endpointOf } from '../../src/models/providers/endpoint.ts';
import { accountJson, dryRunJson } from '../../src/reports/model-json.ts';
import { accountLines, dryRunSection } from '../../src/reports/model-text.ts';
import { home, open, outcomes, request, requests, SECRET, withoutVendors } from './asking.ts';
import { chat, message, serve } from './wire.ts';

withoutVendors();

/** At worst, a call costs a little over $0.24. Those of the test server cost $0.006. */
const model = 'anthropic/claude-sonnet-4-5';

test('admits in order, waits for calls in flight, and refuses only what cannot fit', async () => {
  const budget = new Budget(10, 4);
  const seen: string[] = [];
  const calls = [6, 6, 1, 9].map(async (worst, n) => {
    const settle = await budget.admit(worst);
    seen.push(`${n} ${settle ? 'runs' : 'refused'}`);
    return settle;
  });
  await turn();
  expect(seen).toEqual(['0 runs']);
  (await calls[0])!(1);
  await turn();
  expect(seen).toEqual(['0 runs', '1 runs', '2 runs']);
  for (const call of calls.slice(1, 3)) (await call)!(1);
  await calls[3];
  expect([seen[3], budget.left]).toEqual(['3 refused', 7]);
});

test('stops before the call that could pass --max-cost, and still uses stored answers', async () => {
  const [{ url, heard }, place] = [await serve(message('x')), home({ maxCost: 0.25 })];
  const asked = await open({ model, modelUrl: url }, place);
  const replies = await asked.ask(requests(4));
  expect(outcomes(replies)).toEqual(['answered', 'answered', 'over-cost', 'over-cost']);
  expect(replies[2]).toMatchObject({ reason: 'a call could cost up to $0.24, and $0.238 is left of --max-cost 0.25' });
  expect(accountLines(asked.account)).toEqual([
    `Model           ${model}: 2 new answers`,
    'Cost            2,000 tokens in, 400 out; $0.012',
  ]);
  expect(accountJson(asked.account)).toMatchObject({ cost: { usd: 0.012, inputTokens: 2000, outputTokens: 400 } });
  const again = await open({ model, modelUrl: url, maxCost: 0 }, place);
  expect(outcomes(await again.ask(requests(4)))).toEqual(outcomes(replies));
  expect(heard).toHaveLength(2);
});

test('counts the worst case where a server counts no tokens', async () => {
  const { url } = await serve({ body: { choices: [{ message: { content: 'x' }, finish_reason: 'stop' }] } });
  const asked = await open({ model: 'gpt-4o', modelUrl: url, maxCost: 0.3 });
  expect(outcomes(await asked.ask(requests(2)))).toEqual(['answered', 'over-cost']);
  expect(asked.account.notes).toEqual([expect.stringContaining('did not count')]);
});

test('says when a price is unknown', async () => {
  const asked = await open({ model: 'openai/unheard-of', modelUrl: (await serve(chat('x'))).url });
  await asked.ask(requests(1));
  expect(accountLines(asked.account)[1]).toContain('1,000 tokens in, 200 out; the price is unknown, so --max-cost');
  expect(accountJson(asked.account)).toMatchObject({ cost: { usd: 0, isPriceKnown: false } });
});

test('finds a price by the address, and none for an open model elsewhere', async () => {
  const tariff = (name: string, modelUrl: string): Promise<unknown> =>
    tariffOf(endpointOf({ model: name, modelUrl }, {}));
  expect(await tariff('deepseek-chat', 'https://api.deepseek.com/v1')).toBeTypeOf('function');
  expect(await tariff('deepseek-chat', 'https://models.test/v1')).toBe('unknown');
  expect(await tariff('gpt-oss-20b', 'http://localhost:8080')).toBe('local');
});

test('a dry run shows each prompt whole and its worst case, and sends nothing', async () => {
  const { url, heard } = await serve(message('x'));
  const asked = await open({ model, modelUrl: url });
  await asked.ask([request('a')]);
  const quotes = await asked.quote([request('a'), request('b', { prompt: `One\n\n::two ${SECRET}` })]);
  expect(dryRunSection(quotes, asked.account, { color: false, verbose: false })).toEqual([
    'Dry run: nothing was sent',
    '  1. test: a (its answer is stored)',
    '    | Test a.',
    '',
    '  2. test: b (at most 151 tokens in, 16,000 out; $0.24)',
    '    | One',
    '    |',
    expect.stringMatching(/^ {4}\| ::two \w*rEdAcTeD\w+$/),
    '',
    `  1 request would go to ${model}.`,
    '  Worst case: at most 151 tokens in, 16,000 out; $0.24.',
    '  Repairs and later rounds would come on top.',
  ]);
  expect(dryRunJson(quotes)).toMatchObject({ dryRun: { worstCase: { usd: 0.240453 } } });
  expect(heard).toHaveLength(1);
});

test('shows small sums', () => {
  expect([0, 2, 0.238, 0.05, 0.000_654].map(dollars)).toEqual(['$0.00', '$2.00', '$0.238', '$0.05', '$0.00065']);
});
