/** Maps the texts in plain data, less those that say where or which a thing is. */

import { once } from '../core/once.ts';

/** Ids, hashes and paths are read back, and look random without being secret. */
const KEPT =
  /^(?:id|hash|fingerprint|commit|file|path|dir|folder|waitsAt|python|status|kind|operator|judgedBy)$|[a-z](?:Id|Hash|File)$/;

/** What holds no changed text is not copied, and what was one object stays one. */
export function mapTexts<T>(data: T, change: (text: string) => string): T {
  const keeps = new Map<string, boolean>();
  const copies = new Map<object, unknown>();
  const visit = (value: unknown): unknown => {
    if (typeof value === 'string') return change(value);
    if (typeof value !== 'object' || value === null) return value;
    if (copies.has(value)) return copies.get(value);
    const copy = copyOf(value);
    if (copy !== value) copies.set(value, copy);
    return copy;
  };
  const copyOf = (value: object): unknown => {
    if (value instanceof Map || value instanceof Set) {
      const items: unknown[] = [...value];
      const changed = copyOf(items) as [unknown, unknown][];
      if (changed === items) return value;
      return value instanceof Map ? new Map(changed) : new Set(changed);
    }
    if (Array.isArray(value)) {
      const items = value.map(visit);
      return items.some((item, at) => item !== value[at]) ? items : value;
    }
    let copy = value as Record<string, unknown>;
    for (const key of Object.keys(value)) {
      const old = copy[key];
      const item = visit(typeof old === 'string' && once(keeps, key, () => KEPT.test(key)) ? undefined : old) ?? old;
      if (item !== old) copy = { ...copy, [key]: item };
    }
    return copy;
  };
  return visit(data) as T;
}
