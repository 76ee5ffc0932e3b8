import { expect, test } from 'vitest';
import { type Found, project, pythonProject } from './project.ts';

function unused(ending: string, text: string): Record<string, string> {
  return Object.fromEntries(Array.from({ length: 210 }, (_, n) => [`app/unused${n}.${ending}`, text]));
}

function filesOf(mutants: Found[]): string[] {
  return [...new Set(mutants.map(({ file, status }) => `${file} ${status}`))].toSorted();
}

test('among many files, a test leads to the JavaScript that it runs, named in an import or not', async () => {
  const made = project({
    ...unused('js', 'export const one = () => 1;\n'),
    'app/named.js': 'export function add(a, b) { return a + b; }\n',
    'app/hidden.js': 'export function scale(a, b) { return a * b; }\n',
    'test/a.test.js': `import { expect, test } from 'vitest';
      import { add } from '../app/named.js';
      const path = ['..', 'app', 'hidden.js'].join('/');
      test('works', async () => expect((await import(path)).scale(add(2, 3), 2)).toBe(10));`,
  });
  expect(filesOf(await made.check('test/a.test.js'))).toEqual(['app/hidden.js Killed', 'app/named.js Killed']);
});

test('among many files, a test leads to the Python that it runs, named in an import or not', async (context) => {
  const made = pythonProject(context, {
    ...unused('py', 'def one():\n    return 1\n'),
    'pytest.ini': '',
    'app/named.py': 'def add(a, b):\n    return a + b\n',
    'app/hidden.py': 'def scale(a, b):\n    return a * b\n',
    'tests/test_a.py':
      'from importlib import import_module\nfrom app import named\n\n' +
      'def test_works():\n    assert import_module("app.hidden").scale(named.add(2, 3), 2) == 10\n',
  });
  expect(filesOf(await made.check('tests/test_a.py'))).toEqual(['app/hidden.py Killed', 'app/named.py Killed']);
});
