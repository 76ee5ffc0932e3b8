/** A function of the library's caller as a model. */

import { shortHash } from '../folders.ts';
import type { ModelFunction } from '../model.ts';
import type { Fault, Provider } from '../provider.ts';

export function functionProvider(model: ModelFunction): Provider {
  return {
    name: ['function', model.name, shortHash(String(model))].filter(Boolean).join(' '),
    width: 4,
    tariff: 'none',
    async call(request, signal) {
      try {
        const text: unknown = await model({ ...request }, signal);
        return typeof text === 'string' ? { outcome: 'answered', text } : failed(`returned ${typeof text}`);
      } catch (error) {
        return failed(`threw ${String(error)}`);
      }
    },
  };
}

function failed(how: string): Fault {
  const remedy = 'Make the function that is passed as `model` return its answer as a string.';
  return { lapse: 'command-failed', reason: `the function ${how}`, remedy, next: 'go-on' };
}
