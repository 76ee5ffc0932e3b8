/** OpenAI's Chat Completions and Responses APIs, and the servers that imitate the first. */

import { valueAt } from '../../project/json.ts';
import { generate } from './sdk.ts';
import { listAt, textAt, tokensOf, type Vendor } from './vendor.ts';

/** Chat Completions does not serve these. It is used for the rest, since every proxy speaks it. */
const RESPONSES_ONLY = /^(?:gpt-[\d.]+-(?:codex|pro)|o\d+-pro|codex-)/;

export const compatible: Vendor = {
  keys: [],
  basePath: (path) => (path === '' ? '/v1' : path.replace(/\/chat\/completions$/, '')),
  async complete(call) {
    const { name, baseURL, apiKey, fetch } = call;
    const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
    return generate(createOpenAICompatible({ name: 'compatible', baseURL, apiKey, fetch })(name), call);
  },
  refusalIn(body) {
    const parts = listAt(body, 'output').flatMap((item) => listAt(item, 'content'));
    const holders = [...listAt(body, 'choices').map((choice) => valueAt(choice, 'message')), ...parts];
    return holders.map((holder) => textAt(holder, 'refusal')).find(Boolean);
  },
  tokensIn: (body) => tokensOf(valueAt(body, 'usage', 'input_tokens'), valueAt(body, 'usage', 'output_tokens')),
};

export const openai: Vendor = {
  ...compatible,
  keys: ['OPENAI_API_KEY'],
  home: { url: 'https://api.openai.com/v1', variable: 'OPENAI_BASE_URL' },
  async complete(call) {
    const { name, baseURL, apiKey = 'none', fetch } = call;
    const { createOpenAI } = await import('@ai-sdk/openai');
    const api = createOpenAI({ baseURL, apiKey, fetch });
    return generate(RESPONSES_ONLY.test(name) ? api.responses(name) : api.chat(name), call);
  },
};
