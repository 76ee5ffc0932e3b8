/** Averages and samples. */

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? NaN) + (sorted[Math.ceil(middle)] ?? NaN)) / 2;
}

export function geometricMean(values: number[]): number {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}

/** At most `size` items at equal distances, so that the sample is repeatable and spans every file. */
export function evenSample<T>(items: T[], size: number): T[] {
  const chosen = new Set(Array.from({ length: size }, (_, step) => Math.floor((step * items.length) / size)));
  return items.filter((_, index) => chosen.has(index));
}
