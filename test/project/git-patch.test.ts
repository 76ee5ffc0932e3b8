import fc from 'fast-check';
import { expect, test } from 'vitest';
import { hasLine } from '../../src/core/source.ts';
import { patchSince } from '../../src/project/git.ts';
import { parsePatch } from '../../src/project/patch.ts';
import { isolate, repository } from './folder.ts';

isolate();

const name = fc
  .array(fc.constantFrom('a', ' ', '"', '\\', '\n', '\t', '\x7f', '日', '*', '-', '7', ' b'), { maxLength: 5 })
  .map((parts) => parts.join(''));
const lookalike = fc.constantFrom('x', '++ b/', '-- a/', '@@ -1 +1 @@', 'diff --git ', '\r@@ -9 +9 @@', '\\ No', '\0');
const line = fc.record({ text: lookalike, fate: fc.constantFrom('kept', 'added', 'removed') });
const file = fc.record({ name, lines: fc.array(line, { maxLength: 12 }), endsInNewline: fc.boolean() });

test('finds exactly the added lines in what git prints, whatever the names and the text', async () => {
  const property = fc.asyncProperty(fc.array(file, { minLength: 1, maxLength: 8 }), async (models) => {
    const paths = models.map((model, n) => `${model.name}${n}.ts`);
    // Every line is unique, so that there is one right answer.
    const without = (fate: string): Record<string, string> =>
      Object.fromEntries(
        models.map(({ lines, endsInNewline }, n) => {
          const texts = lines.flatMap((each, at) => (each.fate === fate ? [] : [`${each.text} ${at}`]));
          return [paths[n]!, texts.join('\n') + (endsInNewline && texts.length > 0 ? '\n' : '')];
        }),
      );
    const repo = repository(without('added')).write(without('removed'));
    const patches = parsePatch(await patchSince(repo.path, repo.git('rev-parse', 'HEAD'), paths, []));

    for (const [n, { lines }] of models.entries()) {
      const now = lines.filter(({ fate }) => fate !== 'removed');
      const written = patches.get(paths[n]!)?.written ?? [];
      const found = Array.from({ length: now.length + 1 }, (_, at) => hasLine(written, at + 1));
      expect(found).toEqual([...now.map(({ fate }) => fate === 'added'), false]);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 25 });
});
