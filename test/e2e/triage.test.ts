import { expect, test } from 'vitest';
import type { Finding } from '../../src/core/finding.ts';
import { type Project, project, pythonProject, useSandbox } from './project.ts';
import { scriptedModel } from './scripted-model.ts';

async function hunt(made: Project, args: string[], code: number): Promise<Record<string, Finding>> {
  const ended = await made.run('hunt', ...args, '--gate-confidence', '0.8', '--format', 'json');
  expect(ended.code, ended.stderr).toBe(code);
  const { findings } = JSON.parse(ended.stdout) as { findings: Finding[] };
  return Object.fromEntries(findings.map((finding) => [finding.name, finding]));
}

const FEE = `/** The fee is 5 below a total of 100, nothing from there on, and 2 more for express. */
export function fee(total: number, isExpress = false): number {
  const BODY_MARKER = total > 100 ? 0 : 5;
  if (isExpress) return BODY_MARKER + 3;
  return BODY_MARKER;
}
`;

const FEE_TESTS = `import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fee } from './fee.ts';

// testbite: requirement R9, R1, layer L2, direction D1
test('free at 100', () => {
  expect(fee(100)).toBe(0);
});

// testbite: requirement R1
test('express', () => {
  expect(fee(1, true)).toBe(7);
});

// testbite: requirement R1
test('free from 100', () => {
  fc.assert(
    fc.property(fc.integer({ min: 100, max: 103 }), (total) => {
      expect(fee(total)).toBe(0);
    }),
  );
});

// testbite: requirement R1
test('lists', () => {
  fc.assert(fc.property(fc.nat(99), (total) => void expect([fee(total), ...'abcdefghijklmnop']).toEqual([])), { endOnFailure: true });
});

// testbite: requirement R1
test('never calls it', () => {
  expect(typeof fee).toBe('number');
});
`;

test('findings in TypeScript are weighed, merged by cause, and classed from outside', async (context) => {
  const made = project({
    'fee.ts': FEE,
    'fee.test.ts': `import { expect, test } from 'vitest';\nimport { fee } from './fee.ts';\ntest('1', () => expect(fee(1)).toBe(5));\n`,
  });
  useSandbox(context, made, 'with bubblewrap');
  const model = scriptedModel([
    ['Find bugs in', FEE_TESTS],
    ["test('free at 100'", 'It should be 0.\n{"test": 1, "class": "spec-violation", "reason": "R1 says so."}'],
    ["test('lists'", '{"class": "test-wrong", "reason": "No list is promised."}'],
    ["test('express'", 'I cannot tell.'],
  ]);
  const found = await hunt(made, ['fee.ts', '--mode', 'spec', '--no-mutation', '--classify', ...model.flags], 1);

  expect(Object.keys(found)).toEqual(['free at 100', 'express', 'never calls it', 'lists']);
  expect(found['free at 100']).toMatchObject({
    requirement: { id: 'R1' },
    class: 'spec-violation',
    confidence: 0.9,
    doubts: [],
    expected: '0',
    actual: '5',
    layer: 'L2',
    alike: ['free from 100'],
  });
  expect(found.express).toMatchObject({
    id: `${found['free at 100']!.id}-2`,
    class: 'unclassified',
    confidence: 0.9,
    doubts: ["the classifier's answer could not be read"],
  });
  expect(found['never calls it']).toMatchObject({ confidence: 0.225, class: 'unclassified' });
  expect(found.lists).toMatchObject({ confidence: 0.09, counterexample: '0', actual: expect.stringContaining('"p"') });
  expect(found.lists!.plainTest!.text).toMatch(/^import \{ expect, test \}[^]*const total = 0;/);
  const prompts = model.asked().filter(({ kind }) => kind === 'classify');
  expect(prompts).toHaveLength(3);
  expect(JSON.stringify(prompts)).not.toContain('BODY_MARKER');
});

test('findings in Python show whole values, and a crash is one finding', async (context) => {
  const made = pythonProject(
    context,
    {
      'pyproject.toml': '[project]\nname = "stats"\n',
      'stats.py': `def shares(counts):
    """Gives each count as a share of all. Counts that are all 0 give shares of 0."""
    return [count / _sum(counts) for count in counts[:30]]


def _sum(counts):
    return sum(counts)
`,
      'test_stats.py': 'from stats import shares\n\n\ndef test_one():\n    assert shares([2]) == [1]\n',
    },
    'python-9',
  );
  useSandbox(context, made, 'with bubblewrap');
  const answer = `from hypothesis import Phase, given, settings, strategies as st
from stats import _sum, shares


# testbite: requirement R2
@settings(phases=[Phase.generate])
@given(st.lists(st.integers(0, 1), min_size=1), st.integers(0, 1000))
def test_any_counts(counts, scale):
    assert scale < 40 or len(shares([0 * one for one in counts])) > 0


# testbite: requirement R1
def test_zeros():
    assert shares([0, _sum([])]) == [0, 0]


# testbite: requirement R1
def test_many():
    assert shares([1] * 32) == [1 / 32] * 32
`;
  const found = await hunt(made, ['stats.py', '--mode', 'spec', ...scriptedModel([['', answer]]).flags], 1);

  expect(Object.keys(found)).toEqual(['test_any_counts', 'test_many']);
  expect(found.test_any_counts).toMatchObject({
    confidence: 0.9,
    expected: 'a result',
    actual: 'throws ZeroDivisionError: division by zero',
    counterexample: 'counts=[0], scale=40',
    alike: ['test_zeros'],
  });
  expect(found.test_any_counts!.plainTest!.text).toMatch(
    /^from stats import shares\n+def test_any_counts_counterexample\(\):\n {4}counts = \[0\]\n {4}scale = 40\n/,
  );
  expect(found.test_many!.actual).toBe(`[${Array.from({ length: 30 }, () => '0.03125').join(', ')}]`);
});
