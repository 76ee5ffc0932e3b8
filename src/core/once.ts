/** Makes a value the first time that its key comes up. */

/** A `Map` or a `WeakMap`. */
interface Known<Key, T> {
  has(key: Key): boolean;
  get(key: Key): T | undefined;
  set(key: Key, value: T): unknown;
}

export function once<Key, T>(known: Known<Key, T>, key: Key, make: () => NoInfer<T>): T {
  if (!known.has(key)) known.set(key, make());
  return known.get(key)!;
}
