/** Pins for the tests of the writers. */

import type { Import, Outcome } from '../../src/core/witness.ts';
import type { NamedPin, Pin, Writer } from '../../src/harden/pins.ts';

export const gives = (text: string): Outcome => ({ kind: 'returns', text, isLiteral: true });
export const throws = (type: string, message: string): Outcome => ({ kind: 'throws', type, message });

export function pin(imports: Import[], expression: string, outcome: Outcome, more: Partial<Pin> = {}): Pin {
  return { beside: '', imports, setup: [], expression, outcome, others: [], aims: [], ...more };
}

export function named(writer: Writer, pins: Pin[]): NamedPin[] {
  const taken = new Set<string>();
  return pins.map((one) => {
    const name = writer.nameFor(one, taken);
    taken.add(name);
    return { ...one, name };
  });
}

/** Less the opening comment. */
export function written(writer: Writer, pins: Pin[]): string {
  return writer.added(named(writer, pins)).replace(/^(?:\/\/|#) Written by.*\r?\n.*\r?\n(?:\r?\n)?/m, '');
}
