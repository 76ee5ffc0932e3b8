/** The command line of `testbite matrix`. */

import type { Command } from 'commander';
import type { MatrixOptions } from '../jobs/matrix.ts';
import { addJudgingFlags, addOutputFlags, allowFailingFlag } from './flags.ts';
import type { Presentation } from './output.ts';
import { checkOptionsOf, type OutputFlags, presentationOf } from './requests.ts';

export interface MatrixRequest {
  command: 'matrix';
  options: MatrixOptions;
  allowFailing: boolean;
  presentation: Presentation;
}

const EXAMPLES = `
A cell is tagged when a test is marked or named for it, and earned when that test kills a mutant.
To mark a test, put a comment above it: testbite: layer L4, direction D1

Examples:
  testbite matrix
  testbite matrix test/cart.test.ts
  testbite matrix src/cart.ts --format markdown
  testbite matrix --static`;

export function defineMatrix(program: Command, give: (request: MatrixRequest) => void): void {
  const matrix = program
    .command('matrix')
    .summary('show what sorts of test there are, and which earn their place')
    .description('Place the tests on a grid of 11 layers by 10 directions, and list the empty cells that matter.')
    .argument('[paths...]', 'test files, folders, or source files for the tests that run them (default: the project)')
    .addHelpText('after', EXAMPLES);
  addJudgingFlags(matrix).option('--static', 'run no test, and show only the tags').addOption(allowFailingFlag());
  addOutputFlags(matrix, 'list every test');
  matrix.action((paths: string[]) => give(matrixRequest(paths, matrix.opts())));
}

function matrixRequest(
  paths: string[],
  flags: MatrixOptions & OutputFlags & { allowFailing?: boolean },
): MatrixRequest {
  return {
    command: 'matrix',
    options: { ...checkOptionsOf(paths, flags), static: flags.static },
    allowFailing: flags.allowFailing === true,
    presentation: presentationOf(flags),
  };
}
