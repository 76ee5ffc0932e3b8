/** Sums of money, as a reader wants them. */

/** Cents, and more digits of a sum under a dollar, so that a cheap call does not look free. */
export function dollars(usd: number): string {
  const decimals = usd > 0 && usd < 1 ? Math.min(8, Math.max(3, 1 - Math.floor(Math.log10(usd)))) : 2;
  return `$${usd.toFixed(decimals).replace(/(?<=\.\d{2,})0+$/, '')}`;
}
