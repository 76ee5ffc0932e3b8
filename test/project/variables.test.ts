import { expect, test } from 'vitest';
import { incidentalIn, variablesOf } from '../../src/project/state/variables.ts';

const countedFor = (source: string, name: string): boolean =>
  variablesOf({ [name]: 'a' }, '/root', new Set(incidentalIn(source))).some(([counted]) => counted === name);

test.for(['EDITOR', 'COLUMNS', 'PS1', 'RUN_STEP', 'npm_config_port', 'ImageVersion'])(
  '%s bears on the cache only where the code names it',
  (name) => expect([countedFor(`env.${name}`, name), countedFor(`env.MY${name}`, name)]).toEqual([true, false]),
);

test.for(['HOME', 'PWD', 'TMPDIR'])('%s never does, since tests get their own', (name) => {
  expect(countedFor(`env.${name}`, name)).toBe(false);
});
