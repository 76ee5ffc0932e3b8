/** Words what a running program said so that it is the same in every run, as a request has to be. */

import { withoutListings } from '../veil/listings.ts';

const PASSING = [
  /\b\d{4}-\d\d-\d\d[T ](?:\d\d|…)(?::(?:[\d.]+Z?|…)){1,2}(?:[+-]\d\d:?\d\d)?/g,
  /\b\w{3}, \d\d \w{3} \d{4} [\d:…]+ GMT/g,
  /\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b/gi,
  /(?<![\da-z])(?=[a-f]*\d)(?:[\da-f]{12,}|\d{10,})(?![\da-z])/gi,
  /(?<=(?:\/\/[\w.-]+|\blocalhost|\b\d+(?:\.\d+){3}|\[[\da-f:]+\]|::1)(?::|', ))\d{2,5}\b/g,
  /(?<=async_id_symbol\)\]?: )\d+/g,
];

/** It also drops stack traces, which may quote the program's source. */
export function steady(text: string, testFile: string): string {
  return PASSING.reduce((left, pattern) => left.replaceAll(pattern, '…'), withoutListings(text, testFile));
}
