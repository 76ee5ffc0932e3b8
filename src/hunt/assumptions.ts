/** Reads a model's list of what a unit's code takes for granted. */

import { z } from 'zod';
import type { Requirement } from '../core/finding.ts';
import { type Cell, tagIn } from '../core/grid.ts';
import { hasLine } from '../core/source.ts';
import type { Target } from './target.ts';

const SEVERITIES = ['high', 'medium', 'low'] as const;
const LONGEST_TEXT = 500;

export interface Assumption extends Requirement, Cell {
  severity: (typeof SEVERITIES)[number];
  /** Whether no test of the unit has earned its cell. Absent before the map is drawn. */
  isBlindSpot?: boolean;
}

const entry = z.object({
  text: z.string().trim().min(1),
  line: z.coerce.number().optional().catch(undefined),
  severity: z.string().toLowerCase().pipe(z.enum(SEVERITIES)).catch('medium'),
  layer: z.string().catch(''),
  direction: z.string().catch(''),
});

/** The most severe first. Nothing when the answer holds no list. An entry with no place on the grid gets L4 and D1. */
export function assumptionsIn(answer: string, { file, lines }: Target): Assumption[] | undefined {
  const fences = [...answer.matchAll(/^ *(`{3,}).*\n([^]*?)^ *\1/gm)].map((match) => match[2]!);
  const list = [...fences.toReversed(), answer].map(listIn).find(Boolean);
  return list
    ?.flatMap((item) => entry.safeParse(item).data ?? [])
    .toSorted((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity))
    .map(({ text, line = 0, severity, ...place }, at): Assumption => {
      const { layer = 'L4', direction = 'D1' } = tagIn(`testbite: ${place.layer} ${place.direction}`);
      const where = { file, line: Number.isInteger(line) && hasLine(lines, line) ? line : (lines[0]?.first ?? 1) };
      const said = text.replaceAll(/\s+/g, ' ').slice(0, LONGEST_TEXT);
      return { id: `A${at + 1}`, text: said, origin: 'inferred', ...where, severity, layer, direction };
    });
}

function listIn(text: string): unknown[] | undefined {
  try {
    return z.array(z.unknown()).safeParse(JSON.parse(text.slice(text.indexOf('['), text.lastIndexOf(']') + 1))).data;
  } catch {
    return undefined;
  }
}
