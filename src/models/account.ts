/** The account of a model that has done nothing yet. */

import type { Account, Cost } from './model.ts';

export function noCost(isPriceKnown = true): Cost {
  return { usd: 0, inputTokens: 0, outputTokens: 0, isPriceKnown };
}

export function newAccount(model: string, isPriceKnown = true): Account {
  return { model, cost: noCost(isPriceKnown), asked: 0, recalled: 0, waiting: [], notes: [] };
}
