export class Cart {
  readonly #lines = new Map<string, { priceCents: number; quantity: number }>();
  #voucherCents = 0;
  #subtotal: number | undefined;

  add(product: string, priceCents: number, quantity: number = 1): void {
    if (!(quantity >= 1)) throw new RangeError('The quantity must be at least 1');
    this.#lines.set(product, { priceCents, quantity: quantity + (this.#lines.get(product)?.quantity ?? 0) });
    this.#subtotal = undefined;
  }

  remove(product: string): void {
    if (this.#lines.delete(product)) this.#subtotal = undefined;
  }

  applyVoucher(cents: number): void {
    this.#voucherCents = cents;
  }

  count(): number {
    return [...this.#lines.values()].reduce((sum, line) => sum + line.quantity, 0);
  }

  total(): number {
    this.#subtotal ??= [...this.#lines.values()].reduce((sum, line) => sum + line.priceCents * line.quantity, 0);
    return Math.max(0, this.#subtotal - this.#voucherCents);
  }
}
