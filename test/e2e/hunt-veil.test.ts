/** Text that stands in function bodies reaches no black-box prompt, by any of the ways in which a failure can quote it. */

import { expect, test, type TestContext } from 'vitest';
import { type Project, project, pythonProject, useSandbox } from './project.ts';
import { scriptedModel } from './scripted-model.ts';

const MARKERS = ['quagga', 'okapi', 'numbat', 'wombat', 'kinkajou', 'dugong', '918273', 'the value is too small'];

const TYPESCRIPT = `/** Gives the label of a whole number: "#" and then its digits. It never throws. */
export function label(n: number): unknown {
  // wombat
  if (n === 1) throw new Error('quagga is in the way');
  if (n === 2) return 'OKAPI'.toLowerCase() + 918273;
  if (n === 3) return (m: number) => m * 7 + numbat(m);
  if (n === 4) return ({} as { kinkajou: () => void }).kinkajou();
  if (n === 5) throw new RangeError('the value is too small');
  if (n === 6) return { dugong: n };
  return '#' + n;
}
function numbat(m: number): number {
  return m;
}
`;

const PYTHON = `def label(n: int) -> object:
    """Gives the label of a whole number: "#" and then its digits. It never raises."""
    # wombat
    if n == 1:
        raise ValueError("quagga is in the way")
    if n == 2:
        return "OKAPI".lower() + str(918273)
    if n == 3:
        return _numbat
    if n == 4:
        print("wombat")
        return n.kinkajou()
    if n == 5:
        assert n > 5, "the value is too small"
    if n == 6:
        return {"dugong": n}
    return f"#{n}"


def _numbat(m: int) -> int:
    return m
`;

const TAG = 'testbite: requirement R1, layer L1, direction D1';
const INPUTS = [1, 2, 3, 4, 5, 6];

const VITEST_ANSWER = [
  "import { expect, test } from 'vitest';\nimport { label } from '../src/label.ts';",
  ...INPUTS.map((n) => `// ${TAG}\ntest('labels ${n}', () => {\n  expect(String(label(${n}))).toBe('#${n}');\n});`),
  // Each of these throws in its own code, with what it got from the unit.
  "test('slips on a text', () => {\n  BigInt(label(2) as string);\n});",
  "test('slips on a function', () => {\n  BigInt(String(label(3)));\n});",
].join('\n');

const PYTEST_ANSWER = [
  'from label import label',
  ...INPUTS.map((n) => `# ${TAG}\ndef test_labels_${n}():\n    assert label(${n}) == "#${n}"`),
  'def test_slips_on_a_text():\n    assert int(label(2)) == 2',
  'def test_slips_on_a_function():\n    assert int(repr(label(3))) == 3',
].join('\n\n\n');

async function expectVeiled(context: TestContext, site: Project, source: string, answer: string): Promise<void> {
  useSandbox(context, site, 'with bubblewrap');
  const model = scriptedModel([
    ['by writing tests from its requirements', answer],
    ['takes for granted', '[]'],
  ]);
  const flags = ['--mode', 'spec,assumptions', '--classify', '--no-mutation', '--format', 'json'];
  const { code, stdout, stderr } = await site.run('hunt', source, ...flags, ...model.flags);
  expect(code, stderr).toBe(0);

  const markersIn = (text: string): string[] => MARKERS.filter((marker) => text.toLowerCase().includes(marker));
  const promptsOf = (kind: string): string =>
    model
      .asked()
      .flatMap((one) => (one.kind === kind ? one.prompt : []))
      .join('\n');
  for (const kind of ['test', 'repair', 'classify']) {
    expect(promptsOf(kind), kind).toContain('label');
    expect(markersIn(promptsOf(kind)), kind).toEqual([]);
  }
  expect(promptsOf('repair')).toMatch(/SyntaxError: Cannot convert … to a BigInt|ValueError: invalid literal for int/);
  // The controls: the white-box mode and the user are told all.
  expect(markersIn(promptsOf('assumptions'))).toEqual(MARKERS);
  expect(markersIn(stdout)).toEqual(expect.arrayContaining(['quagga', 'okapi', 'numbat', 'kinkajou', '918273']));
}

test('no body of TypeScript reaches the writer or the classifier', async (context) => {
  await expectVeiled(context, project({ 'src/label.ts': TYPESCRIPT }), 'src/label.ts', VITEST_ANSWER);
});

test('no body of Python does', async (context) => {
  const site = pythonProject(context, { 'pyproject.toml': '', 'label.py': PYTHON });
  await expectVeiled(context, site, 'label.py', PYTEST_ANSWER);
});
