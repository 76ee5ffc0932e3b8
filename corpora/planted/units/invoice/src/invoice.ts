export interface Line {
  priceCents: number;
  quantity: number;
  taxPercent: number;
}

export interface Totals {
  net: number;
  tax: number;
  gross: number;
}

function toCents(hundredths: number): number {
  return Math.sign(hundredths) * Math.round(Math.abs(hundredths) / 100);
}

/** The totals of an invoice, in cents. */
export function invoiceTotals(lines: readonly Line[]): Totals {
  const byRate = new Map<number, number>();
  for (const { priceCents, quantity, taxPercent } of lines) {
    byRate.set(taxPercent, (byRate.get(taxPercent) ?? 0) + priceCents * quantity);
  }
  let net = 0;
  let tax = 0;
  for (const [percent, amount] of byRate) {
    net += amount;
    tax += toCents(amount * percent);
  }
  return { net, tax, gross: net + tax };
}
