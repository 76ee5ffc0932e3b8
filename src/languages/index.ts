/** The languages that testbite can mutate. Importing this loads no parser. */

import type { Language } from '../core/language.ts';
import { javascript } from './javascript/index.ts';
import { python } from './python/index.ts';

export const languages: Language[] = [javascript, python];

export function languageOf(file: string): Language | undefined {
  return languages.find((language) => language.owns(file));
}
