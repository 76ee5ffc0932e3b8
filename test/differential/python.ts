/** A plan as a Python project. */

import { type Call, importsOf, type Plan, type TestFile, type Unit, unitsOf } from './plan.ts';
import { deferredIn, MOCKED, resultsOf } from './results.ts';
import { modulesOf, namesOf, sourceOf, textOf } from './source.ts';

export function pythonFiles(plan: Plan, runner: 'pytest' | 'unittest'): Record<string, string> {
  const results = resultsOf(plan, { isPython: true, sharesProcess: true });
  const files: Record<string, string> = { 'app/__init__.py': '', 'tests/__init__.py': '' };
  // One toolchain has pytest-randomly, and the generated tests depend on their order.
  if (runner === 'pytest') files['pytest.ini'] = '[pytest]\naddopts = -p no:randomly\n';
  for (const [nth, units] of modulesOf(plan).entries())
    files[`app/m${nth}.py`] = textOf(
      ...importsOf(plan, nth).map(importOf),
      ...units.map((unit) => sourceOf(unit, 'python')),
    );
  for (const [nth, file] of plan.files.entries())
    files[`tests/test_${nth}.py`] = testFileOf(file, results, runner === 'pytest');
  return files;
}

function importOf(unit: Unit): string {
  return `from app.m${unit.module} import ${namesOf(unit)}`;
}

function block(header: string, ...body: (string | false | undefined)[]): string {
  const lines = textOf(...body).trimEnd();
  return `${header}:\n${lines.replaceAll(/^/gm, '    ')}`;
}

function testFileOf(file: TestFile, results: Map<Call, number>, isPytest: boolean): string {
  const { atImport, beforeEach, tests, checksInHook } = file;
  const made = (call: Call): string => statementOf(call, results.get(call)!, isPytest);
  const test = ({ calls, mocked }: TestFile['tests'][number], nth: number): string => {
    const body = calls.map(made).join('\n');
    const patch = `with mock.patch.object(${mocked?.name}Service, "rate", return_value=${MOCKED})`;
    return block(`def test_${nth}(self)`, mocked ? block(patch, body) : body);
  };
  const base = isPytest ? '' : '(unittest.TestCase)';
  const setUp = isPytest ? '@pytest.fixture(autouse=True)\ndef prepare(self)' : 'def setUp(self)';
  const tearDown = isPytest ? 'def teardown_module()' : 'def tearDownModule()';
  const check = `assert seen == ${deferredIn(file, results)}`;
  const units = unitsOf(file);
  return textOf(
    units.some(({ shape }) => shape.ending === 'awaited') && 'import asyncio',
    `import contextlib, ${isPytest ? 'pytest' : 'unittest'}`,
    tests.some(({ mocked }) => mocked) && 'from unittest import mock',
    ...units.map(importOf),
    'seen = []',
    atImport && made(atImport),
    block(`class TestFirst${base}`, beforeEach && block(setUp, made(beforeEach)), ...tests.map(test)),
    checksInHook ? block(tearDown, check) : block(`class TestLast${base}`, block('def test_seen(self)', check)),
  );
}

function statementOf({ unit, input, check }: Call, result: number, isPytest: boolean): string {
  const direct = `${unit.name}(${input})`;
  const call = unit.shape.ending === 'awaited' ? `asyncio.run(${direct})` : direct;
  const raises = isPytest ? 'pytest.raises' : 'self.assertRaises';
  if (Number.isNaN(result)) return block(`with ${check === 'none' ? 'contextlib.suppress' : raises}(ValueError)`, call);
  return {
    exact: `assert ${call} == ${result}`,
    bound: `assert ${call} >= ${result - 1}`,
    none: call,
    deferred: `seen.append(${call})`,
  }[check];
}
