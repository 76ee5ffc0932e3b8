/** The parts of a text report that are about the model: its cost, its failure, open requests and a dry run. */

import type { Account, Cost, OpenRequest, Quote } from '../models/model.ts';
import { dollars } from '../models/money.ts';
import { totalOf } from './model-json.ts';
import { messageLines, visible } from './plain.ts';
import { indent, paint, section, spaced, type TextOptions } from './style.ts';
import { plural } from './words.ts';

const UNKNOWN_PRICE = 'the price is unknown, so --max-cost cannot limit it';

/** To stand among the figures. The account's `notes` belong with the report's own. */
export function accountLines({ model, cost, asked, recalled, waiting }: Account): string[] {
  const counts = [
    asked > 0 && plural(asked, 'new answer'),
    recalled > 0 && plural(recalled, 'stored answer'),
    waiting.length > 0 && plural(waiting.length, 'open request'),
  ].filter(Boolean);
  const price = cost.isPriceKnown ? knownPrice(cost) : UNKNOWN_PRICE;
  return [
    `Model           ${visible(model)}: ${counts.join(', ') || 'no answer'}`,
    `Cost            ${asked > 0 ? [...tokens(cost), price].join('; ') : dollars(0)}`,
  ];
}

export function failureSection({ failure }: Account, options: TextOptions): string[] {
  if (!failure) return [];
  const cause = messageLines(failure.cause).map((line) => paint('red', line, options));
  const next = 'Then run `testbite resume`. No answer that has arrived is asked for again.';
  return section('Model unavailable', [...cause, ...messageLines(failure.remedy), next], options);
}

/** Never shortened, since an agent works from it. */
export function waitingSection(waiting: OpenRequest[], options: TextOptions): string[] {
  if (waiting.length === 0) return [];
  const entries = waiting.flatMap(({ kind, mode, promptFile, answerFile, testFile }, index) => [
    `${index + 1}. ${kind}${mode === undefined ? '' : `, mode ${visible(mode)}`}${testFile === undefined ? '' : `, for ${visible(testFile)}`}`,
    `   read   ${paint('cyan', visible(promptFile), options)}`,
    `   write  ${paint('cyan', visible(answerFile), options)}`,
  ]);
  const task = [
    'Read each prompt, and write your answer to its answer file as plain text. Change no other file.',
    'An empty answer file skips its request.',
  ];
  const next = ['Then run `testbite resume`. To have a model answer instead, run the command again with --model.'];
  const title = `Waiting for your coding agent to answer ${plural(waiting.length, 'request')}`;
  return section(title, spaced([task, entries, next]), options);
}

/** Each prompt whole, as it would be sent. */
export function dryRunSection(quotes: Quote[], { model }: Account, options: TextOptions): string[] {
  const entries = quotes.map(({ request: { kind, target, prompt }, isStored, cost }, index) => [
    `${index + 1}. ${kind}: ${visible(target)} (${isStored ? 'its answer is stored' : worstCase(cost)})`,
    ...indent(messageLines(prompt).map((line) => `| ${line}`.trimEnd())),
  ]);
  const unsent = quotes.filter(({ isStored }) => !isStored).length;
  const total = [`${plural(unsent, 'request')} would go to ${visible(model)}.`];
  if (unsent > 0)
    total.push(`Worst case: ${worstCase(totalOf(quotes))}.`, 'Repairs and later rounds would come on top.');
  return section('Dry run: nothing was sent', spaced([...entries, total]), options);
}

function worstCase(cost: Cost): string {
  const price = cost.isPriceKnown ? knownPrice(cost) : UNKNOWN_PRICE;
  return [...tokens(cost).map((count) => `at most ${count}`), price].join('; ');
}

function knownPrice({ usd }: Cost): string {
  return usd > 0 ? dollars(usd) : '$0.00 that testbite knows of';
}

function tokens({ inputTokens, outputTokens }: Cost): string[] {
  if (inputTokens + outputTokens === 0) return [];
  return [`${inputTokens.toLocaleString('en-US')} tokens in, ${outputTokens.toLocaleString('en-US')} out`];
}
