/** Writes values and keys as JavaScript source. */

const NAME = /^[A-Za-z_$][\w$]*$/;
/** What JSON leaves bare, but a reader cannot see. */
const UNSEEN = /[\p{C}\p{Zl}\p{Zp}]|(?! )\p{Zs}/gu;

export function quoted(text: string): string {
  const inner = JSON.stringify(text)
    .slice(1, -1)
    .replace(UNSEEN, (letter) => `\\u{${letter.codePointAt(0)!.toString(16)}}`);
  if (text.includes("'") && !text.includes('"')) return `"${inner}"`;
  return `'${inner.replace(/\\.|'/g, (found) => (found === '\\"' ? '"' : found === "'" ? "\\'" : found))}'`;
}

export function primitiveText(value: string | number | bigint | boolean | null | undefined): string {
  if (typeof value === 'string') return quoted(value);
  if (typeof value === 'bigint') return `${value}n`;
  return Object.is(value, -0) ? '-0' : String(value);
}

/** As it stands in an object literal. */
export function keyText(key: string): string {
  if (key === '__proto__') return `[${quoted(key)}]`;
  return NAME.test(key) || /^(?:0|[1-9]\d{0,8})$/.test(key) ? key : quoted(key);
}

export function accessText(key: string): string {
  return NAME.test(key) ? `.${key}` : `[${quoted(key)}]`;
}
