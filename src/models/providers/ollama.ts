/** Ollama's own API. Its OpenAI-compatible one cannot set the context's size, and silently cuts what does not fit. */

import { valueAt } from '../../project/json.ts';
import { textAt, tokensOf, type Vendor } from './vendor.ts';

const LEAST_CONTEXT = 16_384;

export const ollama: Vendor = {
  keys: [],
  home: { url: 'http://127.0.0.1:11434', variable: 'OLLAMA_HOST' },
  basePath: (path) => path.replace(/\/(?:v1|api(?:\/chat)?)$/, ''),
  async complete({ name, prompt, mostOutput, baseURL, apiKey, fetch }) {
    const response = await fetch(`${baseURL}/api/chat`, {
      headers: { 'content-type': 'application/json', ...(apiKey && { authorization: `Bearer ${apiKey}` }) },
      method: 'POST',
      body: JSON.stringify({
        model: name,
        messages: [{ role: 'user', content: prompt }],
        stream: false,
        truncate: false,
        shift: false,
        options: { num_ctx: contextFor(prompt, mostOutput), num_predict: mostOutput },
      }),
    });
    const body: unknown = await response.json();
    if (typeof valueAt(body, 'message', 'content') !== 'string') throw new Error('The response has no message.');
    return {
      outcome: valueAt(body, 'done_reason') === 'length' ? 'cut-off' : 'answered',
      text: textAt(body, 'message', 'content') ?? '',
      tokens: tokensOf(valueAt(body, 'prompt_eval_count'), valueAt(body, 'eval_count')),
    };
  },
};

/** In few sizes, since Ollama loads the model anew for each. Code takes three or four bytes for a token. */
function contextFor(prompt: string, mostOutput: number): number {
  return Math.max(LEAST_CONTEXT, 2 ** Math.ceil(Math.log2(Buffer.byteLength(prompt) / 2 + mostOutput)));
}

/** As Ollama reads `OLLAMA_HOST`: with no scheme, both that and the port have defaults. */
export function ollamaAddress(host: string): string {
  if (host.includes('://')) return host;
  const [, name, port = '11434', path] = /^(.*?)(?::(\d+))?(\/.*)?$/.exec(host) ?? [];
  return `http://${name || '127.0.0.1'}:${port}${path ?? ''}`;
}
