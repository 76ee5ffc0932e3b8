/** A message on one short line. */
export function preview(message: string, limit: number): string {
  if (!Number.isInteger(limit) || limit < 1) throw new RangeError('The limit must be a whole number of at least 1');
  const tidy = message.replace(/[ \t\r\n]+/g, ' ').replace(/^ | $/g, '');
  const characters = [...tidy];
  if (characters.length <= limit) return tidy;
  return `${characters.slice(0, limit - 1).join('')}…`;
}
