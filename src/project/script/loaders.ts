/** Recognises the programs that read variables from files, and then run the rest of their command. */

import type { Word } from './shell.ts';

const ENV_CMD_VALUE = /^(?:-[fer]|--(?:file|environments|rc-file))$/;
const ENV_CMD_SWITCH = /^(?:--(?:fallback|no-override|silent|verbose|(?:file|environments|rc-file)=.*))$/;

/** How many words come before the command that is run. 0 for any other program, and where that is not sure. */
export function loaderLength(words: Word[]): number {
  const texts = words.map(({ text }) => text);
  const program = texts[0]?.split('/').pop();
  const dashes = texts.indexOf('--');
  let length = 0;
  if (program === 'dotenvx') length = texts[1] === 'run' ? dashes + 1 : 0;
  else if (program === 'env-cmd') length = pastOptions(texts, ENV_CMD_VALUE, ENV_CMD_SWITCH);
  else if (program === 'dotenv')
    length = dashes === -1 ? pastOptions(texts, /^-[ev]$/, /^(?:-o|--override)$/) : dashes + 1;
  // With no `--`, dotenv-cli takes the command's own options for itself.
  const losesOptions =
    program === 'dotenv' && dashes === -1 && texts.slice(length).some((text) => text.startsWith('-'));
  return losesOptions || (texts[length] ?? '-').startsWith('-') ? 0 : length;
}

function pastOptions(texts: string[], withValue: RegExp, alone: RegExp): number {
  let at = 1;
  while (withValue.test(texts[at] ?? '') || alone.test(texts[at] ?? '')) at += alone.test(texts[at]!) ? 1 : 2;
  return texts[at] === '--' ? at + 1 : at;
}
