/** A change that `init` wants in one file, and what can come of it. */

export interface Edit {
  /** From the project's root. */
  file: string;
  /** What a person would paste to the same end. */
  snippet: string;
  /** Gets the text less its byte-order mark, empty for a new file. Returns it as it is when there is nothing to add. */
  merge(text: string): string | Held;
}

/** Why a file is left alone: it is `kept` for the user's own entry, and `refused` for a fault. */
export interface Held {
  status: 'kept' | 'refused';
  cause: string;
}

export function kept(cause: string): Held {
  return { status: 'kept', cause };
}

export function refused(cause: string): Held {
  return { status: 'refused', cause };
}

export function lineEndOf(text: string): string {
  return /\r?\n/.exec(text)?.[0] ?? '\n';
}

/** Puts lines at the end of a text, after an empty one. */
export function appended(text: string, lines: string): string {
  const end = lineEndOf(text);
  const gap = text === '' || /\n\r?\n$/.test(text) ? '' : text.endsWith('\n') ? end : end + end;
  return text + gap + lines.replaceAll('\n', end);
}
