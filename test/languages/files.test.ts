import { expect, test } from 'vitest';
import { languageOf } from '../../src/languages/index.ts';
import { javascript } from '../../src/languages/javascript/index.ts';

test('owns JavaScript, TypeScript, Vue, Svelte and Python, and nothing else', () => {
  const dialects = (endings: string): unknown[] => [
    ...new Set(endings.split(' ').map((ending) => languageOf(`a.${ending}`)?.dialect(`a.${ending}`))),
  ];
  expect(dialects('js jsx mjs cjs')).toEqual(['javascript']);
  expect(dialects('ts tsx mts cts')).toEqual(['typescript']);
  expect(dialects('py')).toEqual(['python']);
  expect(dialects('vue svelte svelte.ts')).toEqual(['vue', 'svelte', 'typescript']);
  expect(dialects('json html pyi js.map mtsx')).toEqual([undefined]);
});

test.each(
  Object.entries({
    source:
      'a.ts src/config.ts src/setup.ts src/latest/a.ts src/contest.ts src/test-utils.ts src/d.ts src/spec.ts A.vue',
    test: 'a.test.ts src/a.spec.tsx a.test-d.ts a.e2e-spec.ts a.bench.js test.js test/a.ts p/__tests__/a.js lib/__tests/a.js lib/_test/a.js __mocks__/a.js A.test.svelte',
    other:
      'a.d.ts a.d.mts a.d.css.ts test/a.d.ts vite.config.ts .eslintrc.cjs a.stories.tsx a.min.js setupTests.ts A.stories.svelte',
  }),
)('knows the paths whose role is %s', (role, files) => {
  expect(files.split(' ').filter((file) => javascript.role(file) !== role)).toEqual([]);
});
