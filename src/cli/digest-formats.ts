/** The formats that are made from a job's digest. */

import type { TextOptions } from '../reports/style.ts';
import { fromRepository } from './digest-places.ts';
import type { Format, Renders } from './output.ts';

export async function renderDigest(
  format: Exclude<Format, 'text' | 'json'>,
  renders: Renders,
  style: TextOptions,
): Promise<string> {
  if (format === 'html') return (await import('../reports/html/index.ts')).htmlOf(await renders.digest(), renders.page);
  if (format === 'markdown' && renders.markdown)
    return (await import('../reports/markdown/room.ts')).cutToFit(await renders.markdown(style));

  const { digest, site } = await fromRepository(await renders.digest(), renders.folder ?? process.cwd());
  if (format === 'markdown') return (await import('../reports/markdown/index.ts')).markdownOf(digest, style);
  if (format === 'sarif') return (await import('../reports/sarif.ts')).sarifOf(digest, site);
  return (await import('../reports/annotations.ts')).annotationsOf(digest) + renders.text(style);
}
