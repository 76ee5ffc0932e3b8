/** Takes an even sample, the same every time. */

export function evenSample<T>(items: T[], size = Infinity): T[] {
  if (items.length <= size) return items;
  return Array.from({ length: size }, (_item, at) => items[Math.floor(((at + 0.5) * items.length) / size)]!);
}
