export interface Entry {
  team: string;
  points: number;
}

export interface Row extends Entry {
  place: number;
}

/** The table of results. */
export function standings(entries: readonly Entry[]): Row[] {
  const sorted = [...entries].sort((a, b) => b.points - a.points);
  const rows: Row[] = [];
  for (const [index, { team, points }] of sorted.entries()) {
    const above = rows.at(-1);
    rows.push({ team, points, place: above?.points === points ? above.place : index + 1 });
  }
  return rows;
}
