/** One call through the AI SDK, which is slow to load. */

import type { LanguageModel } from 'ai';
import type { Completion } from '../provider.ts';
import { type Call, tokensOf } from './vendor.ts';

/** Never a model's name, which the SDK would send to a gateway of its own. */
type Instance = Exclude<LanguageModel, string>;

export async function generate(model: Instance, { prompt, mostOutput }: Call): Promise<Completion> {
  const { generateText } = await import('ai');
  // Some of its warnings go to stdout, which belongs to the report.
  globalThis.AI_SDK_LOG_WARNINGS ??= false;
  const { text, finishReason, rawFinishReason, usage } = await generateText({
    model,
    prompt,
    maxOutputTokens: mostOutput,
    maxRetries: 0,
    // The Responses API would keep the code.
    providerOptions: model.provider === 'openai.responses' ? { openai: { store: false } } : undefined,
  });
  const tokens = tokensOf(usage.inputTokens, usage.outputTokens);
  if (text === '' && (finishReason === 'error' || (finishReason === 'other' && !rawFinishReason))) {
    throw new Error('The response holds no answer.');
  }
  if (finishReason === 'content-filter') return { outcome: 'refused', text: rawFinishReason ?? '', tokens };
  return { outcome: finishReason === 'length' ? 'cut-off' : 'answered', text, tokens };
}
