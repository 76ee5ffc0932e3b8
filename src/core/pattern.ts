/** Builds regular expressions from text. */

/** A pattern that matches just this text. */
export function literally(text: string): string {
  return text.replaceAll(/[$()*+.?[\\\]^{|}]/g, String.raw`\$&`);
}
