/** The rows of a finding in a running program. */

import { expect, test } from 'vitest';
import { sceneLines } from '../../src/reports/hunt-scene.ts';

test('shows the error at the end of a long log, and all of it with --verbose', () => {
  const log = [...Array(15).fill('GET /'), 'Error: boom', ...Array(10).fill('    at f (a.js:1)'), 'bye'].join('\n');
  const shown = (verbose: boolean): string[] => sceneLines({ log }, { color: false, verbose });
  expect(shown(false).join('\n')).toMatch(/^App log +… \(--verbose[^]*Error: boom\n.*at f.*\n +bye$/);
  expect(shown(true)).toHaveLength(27);
});
