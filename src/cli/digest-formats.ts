/** The formats that are made from a job's digest. */

import type { TextOptions } from '../reports/style.ts';
import type { Format, Renders } from './output.ts';

export async function renderDigest(
  format: Exclude<Format, 'text' | 'json'>,
  renders: Renders,
  style: TextOptions,
): Promise<string> {
  if (format === 'html') return (await import('../reports/html/index.ts')).htmlOf(await renders.digest(), renders.page);
  return (renders.markdown ?? renders.text)(style);
}
