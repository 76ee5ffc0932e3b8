export interface Parcel {
  grams: number;
  orderCents: number;
  express?: boolean;
}

const BANDS = [
  { grams: 500, cents: 390 },
  { grams: 2000, cents: 590 },
  { grams: 20_000, cents: 990 },
];
const FREE_FROM = 5000;
const EXPRESS = 700;

/** The price of sending a parcel, in cents. */
export function shippingCost({ grams, orderCents, express = false }: Parcel): number {
  const band = BANDS.find((one) => grams <= one.grams);
  if (!band || grams <= 0) throw new RangeError(`Cannot send a parcel of ${grams} g`);
  const standard = orderCents >= FREE_FROM ? 0 : band.cents;
  return express ? standard + EXPRESS : standard;
}
