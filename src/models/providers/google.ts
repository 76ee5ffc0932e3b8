/** Google's Gemini API. */

import { valueAt } from '../../project/json.ts';
import { generate } from './sdk.ts';
import { textAt, tokensOf, type Vendor } from './vendor.ts';

export const google: Vendor = {
  keys: ['GOOGLE_API_KEY', 'GEMINI_API_KEY', 'GOOGLE_GENERATIVE_AI_API_KEY'],
  home: { url: 'https://generativelanguage.googleapis.com', variable: 'GOOGLE_GEMINI_BASE_URL' },
  basePath: (path) => (/\/v\d+\w*$/.test(path) ? path : `${path}/v1beta`),
  async complete(call) {
    const { name, baseURL, apiKey = 'none', fetch } = call;
    const { createGoogleGenerativeAI } = await import('@ai-sdk/google');
    return generate(createGoogleGenerativeAI({ baseURL, apiKey, fetch })(name), call);
  },
  refusalIn: (body) => textAt(body, 'promptFeedback', 'blockReason'),
  tokensIn: (body) => tokensOf(valueAt(body, 'usageMetadata', 'promptTokenCount'), 0),
};
