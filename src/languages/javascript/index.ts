/** JavaScript and TypeScript, in Vue and Svelte components too. Whatever needs the parser is loaded on first use. */

import type { Language } from '../../core/language.ts';
import { dialect, owns, role } from './files.ts';

export const javascript: Language = {
  owns,
  dialect,
  role,
  mutants: async (source, options) => (await import('./mutants.ts')).mutants(source, options),
  adopt: async (source, edits) => (await import('./adopt.ts')).adopt(source, edits),
  identify: async (source, edits) => (await import('./adopt.ts')).identify(source, edits),
  follow: async (source, fingerprints) => (await import('./ids.ts')).follow(source, fingerprints),
  tests: async (source, setting) => (await import('./placebos/index.ts')).declaredTests(source, setting),
  instrument: async (source, request) => (await import('./instrument/index.ts')).instrument(source, request),
  outline: async (source) => (await import('./outline.ts')).outline(source),
};
