/** The skill's pages, and the commands and files that they show. */

import { readBundle } from '../../src/setup/skill/bundle.ts';

export const PAGES = readBundle().files;

const FENCE = /^ *```(\w*)\n([^]*?)^ *```$/gm;

/** All that stands between single backticks. */
export function inlineCode(page: string): string[] {
  return [...page.replaceAll(FENCE, '').matchAll(/`([^`]+)`/g)].map(([, code]) => code!);
}

/** Each line of a shell block, less its comment, and each command in the prose. */
export function commandsIn(page: string): string[] {
  const lines = [...page.matchAll(FENCE)].flatMap(([, language, body]) => (language === 'sh' ? body!.split('\n') : []));
  const blocks = lines.map((line) => line.replace(/\s#.*/, '').trim()).filter((line) => line !== '');
  return [...blocks, ...inlineCode(page).filter((code) => /^(testbite|npx|npm) /.test(code))];
}

/** The blocks that open with a comment which names their file. */
export function filesIn(page: string): Record<string, string> {
  const files: Record<string, string> = {};
  for (const [, , body] of page.matchAll(FENCE)) {
    const name = /^(?:\/\/|#) (\S+\.(?:js|py))\n/.exec(body!)?.[1];
    if (name) files[name] = body!;
  }
  return files;
}
