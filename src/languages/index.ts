/** The languages that testbite can mutate. Importing this loads no parser. */

import type { Language } from '../core/language.ts';
import { javascript } from './javascript/index.ts';

export const languages: Language[] = [javascript];

export function languageOf(file: string): Language | undefined {
  return languages.find((language) => language.owns(file));
}
