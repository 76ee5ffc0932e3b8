/** What a shop charges for delivery. Amounts are in cents. */

export interface Order {
  subtotal: number;
  kilos: number;
  express: boolean;
}

const FREE_FROM = 5000;
const BASE_FEE = 490;
const FEE_PER_KILO = 120;

export function shippingFee(order: Order): number {
  if (order.kilos <= 0) throw new RangeError('An order must weigh something');
  if (order.subtotal >= FREE_FROM && !order.express) return 0;
  const fee = BASE_FEE + Math.ceil(order.kilos) * FEE_PER_KILO;
  return order.express ? fee * 2 : fee;
}

export function lateRefund(fee: number, daysLate: number): number {
  if (daysLate > 3) return fee;
  return Math.round(fee / 2);
}
