/** Breaks a sentence into lines that fit a narrow terminal. */

export const WIDTH = 80;

/** `lead` opens the first line, and the others are indented as far. `margin` is what the caller will add. */
export function wrapped(text: string, lead = '', margin = 0): string[] {
  const room = WIDTH - margin - lead.length;
  const lines = text.match(new RegExp(String.raw`\S.{0,${room - 1}}(?=\s|$)|\S{${room}}`, 'gu')) ?? [''];
  return lines.map((line, at) => ((at === 0 ? lead : ' '.repeat(lead.length)) + line).trimEnd());
}
