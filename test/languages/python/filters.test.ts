import { expect, test } from 'vitest';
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

test('ignores the callees and operators that the config names', async () => {
  const options = { ignoreCallees: ['metrics.*'], ignoreOperators: ['StringLiteral', 'Regex'] };
  expect(await listed('self.metrics.add(1); x = metrics(2), "a"', options)).toEqual(['2 → 3']);
  await expect(listed('', { ignoreOperators: ['Nope'] })).rejects.toThrow('not an operator');
});

test.each<[string, number[]]>([
  ['a = 1  # pragma: no mutate\nb = 2  # pragma: no cover, no mutate\nc = 3  # pragma: no cover', [3]],
  ['a = 1, "# pragma: no mutate"', [1]],
  ['a = 1\n# pragma: no mutate start\nb = 2\n# pragma: no mutate end\nc = 3', [1, 3]],
  ['if 1:  # pragma: no mutate block\n  a = 2\nelif 3:\n  a = 4\nelse:\n  a = 5', [3, 4, 5]],
  ['if 1:\n  a = 2\nelse:  # pragma: no mutate: block\n  a = 3\nb = 4', [1, 2, 4]],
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
