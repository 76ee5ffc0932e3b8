/** Names findings by what they are about, and not by their tests, which a model words anew in each run. */

import { createHash } from 'node:crypto';
import type { Finding } from '../../core/finding.ts';

const LENGTH = 8;

/** One for each, in the same order. Of those about one requirement, the later ones are numbered. */
export function idsOf(findings: Pick<Finding, 'unit' | 'requirement'>[]): string[] {
  const counts = new Map<string, number>();
  return findings.map(({ unit, requirement }) => {
    const about = JSON.stringify([unit.file, unit.name, requirement?.text.replaceAll(/\s+/g, ' ').trim()]);
    const id = createHash('sha256').update(about).digest('hex').slice(0, LENGTH);
    const count = (counts.get(id) ?? 0) + 1;
    counts.set(id, count);
    return count === 1 ? id : `${id}-${count}`;
  });
}
