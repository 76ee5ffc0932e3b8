/** Anthropic's Messages API. */

import { generate } from './sdk.ts';
import type { Vendor } from './vendor.ts';

export const anthropic: Vendor = {
  keys: ['ANTHROPIC_API_KEY'],
  home: { url: 'https://api.anthropic.com', variable: 'ANTHROPIC_BASE_URL' },
  basePath: (path) => `${path.replace(/\/v1(?:\/messages)?$/, '')}/v1`,
  async complete(call) {
    const { name, baseURL, apiKey = 'none', fetch } = call;
    const { createAnthropic } = await import('@ai-sdk/anthropic');
    return generate(createAnthropic({ baseURL, apiKey, fetch })(name), call);
  },
};
