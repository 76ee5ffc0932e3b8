/** What a model's tokens cost, by the list that ships with genai-prices. Nothing is fetched. */

import { hostOf, isLoopback } from '../core/allowance.ts';
import type { Provider, Tokens } from './provider.ts';
import type { Endpoint } from './providers/endpoint.ts';

/** Models that only their vendor serves, so that any other server is a proxy which passes the bill on. */
const HOSTED_ONLY = /^(?:claude-|gemini-|gpt-[3-9]|o\d\b)/;

export async function tariffOf({ vendorId, name, url }: Endpoint): Promise<Provider['tariff']> {
  const { calcPrice } = await import('@pydantic/genai-prices');
  const sellers = [
    { providerApiUrl: url.origin + url.pathname },
    ...(vendorId ? [{ providerId: vendorId }] : []),
    ...(HOSTED_ONLY.test(name) ? [{}] : []),
  ];
  for (const seller of sellers) {
    const price = ({ inputTokens, outputTokens }: Tokens): number | undefined =>
      calcPrice({ input_tokens: inputTokens, output_tokens: outputTokens }, name, seller)?.total_price;
    if (price({ inputTokens: 1, outputTokens: 1 }) !== undefined) return (tokens) => price(tokens)!;
  }
  return isLoopback(hostOf(url.hostname)) ? 'local' : 'unknown';
}
