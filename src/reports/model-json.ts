/** The fields of a JSON report that are about the model. Each function's result is spread into the report. */

import { noCost } from '../models/account.ts';
import type { Account, Cost, Quote } from '../models/model.ts';
import type { ModelFields } from './shapes/common.ts';

/** `cost`, and with a model also `model` and `requests`, which lists those that are open. */
export function accountJson(account: Account | undefined): ModelFields {
  if (!account) return { cost: { usd: 0, inputTokens: 0, outputTokens: 0 } };
  const { model: name, cost, asked, recalled, waiting, failure } = account;
  return {
    cost: rounded(cost),
    model: { name, asked, recalled, failure: failure && { cause: failure.cause, remedy: failure.remedy } },
    requests: waiting,
  };
}

export function dryRunJson(quotes: Quote[]): Pick<ModelFields, 'dryRun'> {
  const requests = quotes.map(({ request, isStored, cost }) => ({ ...request, isStored, worstCase: rounded(cost) }));
  return { dryRun: { requests, worstCase: rounded(totalOf(quotes)) } };
}

export function totalOf(quotes: Quote[]): Cost {
  return quotes.reduce<Cost>(
    (sum, { cost }) => ({
      usd: sum.usd + cost.usd,
      inputTokens: sum.inputTokens + cost.inputTokens,
      outputTokens: sum.outputTokens + cost.outputTokens,
      isPriceKnown: sum.isPriceKnown && cost.isPriceKnown,
    }),
    noCost(),
  );
}

function rounded(cost: Cost): Cost {
  return { ...cost, usd: Number(cost.usd.toFixed(8)) };
}
