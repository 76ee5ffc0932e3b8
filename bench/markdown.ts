/** Formats figures and tables as Markdown that also reads well in a terminal. */

export function table(header: string[], rows: string[][]): string {
  const widths = header.map((title, column) => Math.max(title.length, ...rows.map((row) => row[column]?.length ?? 0)));
  const line = (cells: string[]): string =>
    `| ${cells.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join(' | ')} |`;
  return [header, widths.map((width) => '-'.repeat(width)), ...rows].map(line).join('\n');
}

/** A paragraph and its bullets, or nothing when there is no item. */
export function list(heading: string, items: string[]): string[] {
  return items.length > 0 ? [heading, items.map((item) => `- ${item}`).join('\n')] : [];
}

/** Source text as one short code span. */
export function code(source: string): string {
  const flat = source.replaceAll(/\s+/g, ' ');
  const short = flat.length > 60 ? `${flat.slice(0, 59)}…` : flat;
  return short.includes('`') ? `\`\`\` ${short} \`\`\`` : `\`${short}\``;
}

export function seconds(value: number): string {
  return `${value.toFixed(2)} s`;
}

export function times(ratio: number): string {
  return `${ratio.toFixed(2)}×`;
}

export function megabytes(value: number | undefined): string {
  return value === undefined ? 'unknown' : `${Math.round(value)} MB`;
}
