import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Spec } from '../../../src/hunt/spec/index.ts';
import { folder } from '../../project/folder.ts';
import { specIn, texts } from './spec.ts';

const RUNS = { seed: 8, numRuns: 150 };

const SHAPES: Record<string, (sentences: string[]) => string> = {
  paragraph: (sentences) => sentences.join(' '),
  wrapped: (sentences) => sentences.join(' ').replaceAll(' takes ', '\ntakes '),
  list: (sentences) => sentences.map((sentence) => `- ${sentence}`).join('\n'),
  nested: (sentences) => sentences.map((sentence, depth) => `${'   '.repeat(depth)}1. ${sentence}`).join('\n'),
  quote: (sentences) => sentences.map((sentence) => `> > ${sentence}`).join('\n'),
  section: (sentences) => `### Part\n${sentences.join('\n')}`,
};

const drafts = fc.array(
  fc.record({
    shape: fc.constantFrom(...Object.keys(SHAPES)),
    objects: fc.array(
      fc.constantFrom('`a. B`', '1.5', 'v1.2.3', 'e.g. This', '(so. Much)', '`<!--`', '[it](a.b)', 'é'),
      { minLength: 1, maxLength: 4 },
    ),
  }),
  { minLength: 1, maxLength: 6 },
);

type Draft = { shape: string; objects: string[] }[];

function write(draft: Draft): { text: string; sentences: string[] } {
  const groups = draft.map(({ objects }, block) =>
    objects.map((object, n) => `Rule${block}x${n} takes ${object} well.`),
  );
  return {
    text: draft.map(({ shape }, block) => SHAPES[shape]!(groups[block]!)).join('\n\n'),
    sentences: groups.flat(),
  };
}

function reader(): (text: string) => Spec {
  const project = folder();
  return (text) => specIn(project.write({ 'README.md': text }).path);
}

test('no sentence of a chosen section is lost, and each starts on its line', () => {
  const read = reader();
  fc.assert(
    fc.property(drafts, (draft) => {
      const { text, sentences } = write(draft);
      const whole = `## format\nNo.\n## parse\n${text}`;
      const found = read(whole);
      expect(texts(found)).toEqual(sentences);
      for (const { line, text: said } of found.requirements)
        expect(whole.split('\n')[line - 1]).toContain(said.split(' ')[0]);
    }),
    RUNS,
  );
});

test('CRLF, a BOM, front matter, setext headings and comments change nothing but lines', () => {
  const read = reader();
  const gist = (text: string): unknown => read(text).requirements.map((requirement) => ({ ...requirement, line: 0 }));
  fc.assert(
    fc.property(drafts, (draft) => {
      const { text } = write(draft);
      const commented = text
        .replaceAll(' well', ' <!-- No. --> well')
        .replaceAll('\n\n', '\n\n<!--\n## No\n```\n-->\n');
      const messy = `\uFEFF---\ntitle: "\`parse\` it"\n---\nparse\n-----\n${commented}`.replaceAll('\n', '\r\n');
      expect(gist(messy)).toEqual(gist(`## parse\n${text}`));
    }),
    RUNS,
  );
});

test("editing a sentence changes no other requirement's text", () => {
  const read = reader();
  fc.assert(
    fc.property(
      drafts,
      fc.nat(),
      fc.constantFrom('Otherwise rule', 'now `it`', 'One more. Rule'),
      (draft, pick, opening) => {
        const { text, sentences } = write(draft);
        const name = sentences[pick % sentences.length]!.split(' ')[0]!;
        const after = texts(read(`## parse\n${text.replace(name, opening)}`));
        expect(after).toEqual(expect.arrayContaining(sentences.filter((sentence) => !sentence.startsWith(name))));
      },
    ),
    RUNS,
  );
});

test('any mix of marks gives requirements that start on their lines', () => {
  const read = reader();
  const marks = [
    '\n',
    '\n',
    '\n\n',
    ' ',
    '    ',
    '- ',
    '> ',
    '# ',
    '```',
    '`',
    '|',
    '---',
    '>>> ',
    '@example',
    '@param ',
    'Args:',
    '.. note:: ',
    '::',
    'R1. ',
    'Word',
    'parse()',
    '. ',
  ];
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...marks), { maxLength: 60, size: 'max' }), (parts) => {
      const whole = `## parse\n${parts.join('')}`;
      for (const { line, text } of read(whole).requirements) {
        expect(text.trim()).not.toBe('');
        expect(whole.split('\n')[line - 1]).toContain(text.trim().split(/\s/)[0]);
      }
    }),
    { ...RUNS, numRuns: 500 },
  );
});
