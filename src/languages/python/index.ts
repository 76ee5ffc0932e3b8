/** Python. The project's own interpreter reads the files, so no grammar is shipped; it is started on first use. */

import type { Language } from '../../core/language.ts';
import { owns, role } from './files.ts';

export const python: Language = {
  owns,
  dialect: () => 'python',
  role,
  decode: async (source, bytes) => (await import('./decode.ts')).decode(source, bytes),
  mutants: async (source, options) => (await import('./mutants.ts')).mutants(source, options),
  adopt: async (source, edits) => (await import('./mutants.ts')).adopt(source, edits),
  identify: async (source, edits) => (await import('./mutants.ts')).identify(source, edits),
  follow: async (source, fingerprints) => (await import('./ids.ts')).follow(source, fingerprints),
  tests: async (source, setting) => (await import('./placebos.ts')).declaredTests(source, setting),
  instrument: async (source, request) => (await import('./instrument.ts')).instrument(source, request),
  outline: async (source) => (await import('./helper.ts')).ask(source, 'outline', { text: source.text }),
};
