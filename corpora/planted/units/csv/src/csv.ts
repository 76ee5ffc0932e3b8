const FIELD = /"((?:[^"]|"")*)"(?=,|$)|(?!")[^,]*/y;

/** The fields of one row. */
export function parseRow(row: string): string[] {
  const fields: string[] = [];
  for (let at = 0; at <= row.length; at = FIELD.lastIndex + 1) {
    FIELD.lastIndex = at;
    const match = FIELD.exec(row);
    if (!match) throw new SyntaxError(`Bad quotes in the field at column ${at + 1}`);
    fields.push(match[1] === undefined ? match[0] : match[1].replaceAll('""', '"'));
  }
  return fields;
}
