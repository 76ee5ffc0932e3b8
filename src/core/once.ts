/** Makes a value the first time that its key comes up. */

export function once<Key, T>(known: Map<Key, T>, key: Key, make: () => T): T {
  if (!known.has(key)) known.set(key, make());
  return known.get(key)!;
}
