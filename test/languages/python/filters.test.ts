import { describe, expect, test } from 'vitest';
import { shown } from '../sources.ts';
import { listed, mutantsOf } from './sources.ts';

const numbers = async (text: string): Promise<number[]> =>
  (await listed(text)).map((mutant) => Number.parseInt(mutant)).filter((number) => !Number.isNaN(number));

test('ignores code that only logs', async () => {
  const text =
    'def f(self):\n  if a > 1: self._logger.info("a", b=2)\n  logging.getLogger("a").debug(3)\n  log.error(4)';
  expect(new Set((await mutantsOf(text)).map(({ ignored }) => ignored))).toEqual(new Set(['logging only']));
});

test('does not take prints, warnings or a list called log for logging', async () => {
  expect(await numbers('print(1); warnings.warn(2); log.append(3); x = math.log(4)')).toEqual([1, 2, 3, 4]);
});

const NOISE: Record<string, { fires: [source: string, ...ignored: string[]]; silent: string }> = {
  'assert-message': { fires: ['assert a == "b", "why"', '"why" → ""'], silent: 'assert "a"; raise E("why")' },
  'capacity-hint': {
    fires: ['x = functools.lru_cache(maxsize=128), r.iter_content(8192)', '128 → 129', '8192 → 8193'],
    silent: 'x = lru_cache(maxsize=2), Queue(maxsize=128), chunked(a, chunk_size=100), lru_cache(None)(fib)(30)',
  },
  'exhaustiveness-check': {
    fires: ['typing.assert_never(a)', 'typing.assert_never(a) → pass'],
    silent: 'assert_that(a)',
  },
  'help-text': {
    fires: [
      'x = p.add_argument("-a", help=_("b"))',
      'p.add_argument("-a", help=_("b")) → p.add_argument("-a")',
      '"b" → ""',
    ],
    silent:
      'x = p.add_argument("-a", default="b", help=SUPPRESS), Item(description="c", help="d"), _("e"), ' +
      'p.add_argument("-f", help=SUPPRESS if a else b)',
  },
  metadata: {
    fires: ['__version__ = "1"; f.__doc__ = "a"', '"1" → ""', '"a" → ""'],
    silent: 'version = "1"; f.__doc__ = f"{a}"; __tablename__ = "b"',
  },
  'stack-trace': {
    fires: ['warnings.warn("a", stacklevel=2)', 'warnings.warn("a", stacklevel=2) → warnings.warn("a")', '2 → 3'],
    silent: 'warnings.warn("a", category=W); caller(stacklevel=2)',
  },
  'utf8-argument': {
    fires: ['x = open(a, encoding="UTF-8")', 'open(a, encoding="UTF-8") → open(a)'],
    silent: 'x = open(a, encoding="latin-1"), run(a, encoding="utf-8"), codecs.open(a, encoding="utf-8")',
  },
  'version-guard': {
    fires: [
      'x = sys.version_info < (3, 9), OLDEST <= sys.version_info[:n]',
      'sys.version_info < (3, 9) → sys.version_info <= (3, 9)',
      '3 → 4',
      '9 → 10',
      'OLDEST <= sys.version_info[:n] → OLDEST < sys.version_info[:n]',
    ],
    silent: 'x = version < (3, 9), sys.version_info[0] == 2, sys.version_info[:2] >= given, sys.version_info > (3, n)',
  },
  'wait-length': {
    fires: ['get(a, timeout=5, retries=3); time.sleep(0.5); sleep(2)', '5 → 6', '0.5 → 1.5', '2 → 3'],
    silent:
      'timeout = 5; get(a, timeout=0); time.sleep(a * 2); pet.sleep(8); dict(timeout=5); lambda sleep: lambda: sleep(2)',
  },
};

describe.each(Object.entries(NOISE))('%s', (name, { fires: [text, ...expected], silent }) => {
  test(`fires on ${text}`, async () => {
    const ignored = (await mutantsOf(text)).filter((mutant) => mutant.ignored);
    expect(ignored.map((mutant) => shown(text, mutant))).toEqual(expected);
    expect(new Set(ignored.map((mutant) => mutant.ignored!.split(': ')[0]))).toEqual(new Set([name]));
  });
  test(`stays silent on ${silent}`, async () => {
    expect(new Set((await mutantsOf(silent)).map(({ ignored }) => ignored))).toEqual(new Set([undefined]));
  });
});

test('ignores the callees and operators that the config names', async () => {
  const options = { ignoreCallees: ['metrics.*'], ignoreOperators: ['StringLiteral', 'Regex'] };
  expect(await listed('self.metrics.add(1); x = metrics(2), "a"', options)).toEqual(['2 → 3']);
  await expect(listed('', { ignoreOperators: ['Nope'] })).rejects.toThrow('not an operator');
});

test.each<[string, number[]]>([
  ['a = 1  # pragma: no mutate\nb = 2  # pragma: no cover, no mutate\nc = 3  # pragma: no cover', [3]],
  ['a = 1, "# pragma: no mutate"', [1]],
  ['a = 1\n# pragma: no mutate start\nb = 2\n# pragma: no mutate end\nc = 3', [1, 3]],
  ['if a[1]:  # pragma: no mutate block\n  a = 2\nelif a[3]:\n  a = 4\nelse:\n  a = 5', [3, 4, 5]],
  ['if a[1]:\n  a = 2\nelse:  # pragma: no mutate: block\n  a = 3\nb = 4', [1, 2, 4]],
  ['def f(\n  a=1,\n):  # pragma: no mutate block\n  b = 2\nc = 3', [3]],
  ['def f(a=1):\n  # pragma: no mutate block\n  b = 2\n  b = 3\nc = 4', [1, 4]],
  ['# testbite disable next-line\n\na = 1\nb = 2', [2]],
  ['# testbite disable NumberLiteral: why\na = 1\n# testbite restore\nb = 2', [2]],
])('obeys %j', async (text, left) => {
  expect(await numbers(text)).toEqual(left);
  expect(await numbers(text.replaceAll('\n', '\r\n'))).toEqual(left);
});

test.each(['start', 'end', 'start\n# pragma: no mutate start'])('refuses a stray %j', async (marker) => {
  await expect(mutantsOf(`# pragma: no mutate ${marker}\n`)).rejects.toThrow(/a\.py:\d has a stray pragma/);
});
