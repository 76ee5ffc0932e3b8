/** Runs `specOf` on a few files, with a façade given by hand. */

import type { Project } from '../../../src/core/project.ts';
import { type Spec, specOf } from '../../../src/hunt/spec/index.ts';
import type { Facade, Target } from '../../../src/hunt/target.ts';
import { folder } from '../../project/folder.ts';

export type Unit = Partial<Target & Omit<Facade, 'importFrom'>>;

export function specIn(root: string, unit: Unit = {}): Spec {
  const {
    text = 'function parse(text, options);',
    docs = [],
    signatures = [],
    neighbours = 'function format(value);',
  } = unit;
  const target = { file: 'src/parse.ts', name: 'parse', aliases: [], lines: [], dir: '', specs: [], ...unit };
  return specOf({ root } as Project, target, { text, docs, signatures, neighbours, importFrom: () => '' });
}

export function spec(files: Record<string, string>, unit?: Unit): Spec {
  return specIn(folder(files).path, unit);
}

export function texts({ requirements }: Spec): string[] {
  return requirements.map(({ text }) => text);
}

export function ofSpec(text: string, unit?: Unit): Spec {
  return spec({ 'spec.md': text }, { specs: ['spec.md'], ...unit });
}

export function ofReadme(text: string, unit?: Unit): string[] {
  return texts(spec({ 'README.md': text }, unit));
}

export function ofDoc(text: string): Spec {
  return spec({}, { docs: [{ file: 'src/parse.ts', line: 10, text, about: 'parse' }] });
}

/** As `3 text « context`. */
export function rows({ requirements }: Spec): string[] {
  return requirements.map(({ line, text, context }) => `${line} ${text}${context ? ` « ${context}` : ''}`);
}
