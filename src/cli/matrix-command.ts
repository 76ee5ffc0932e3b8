/** The command lines of `testbite matrix` and `testbite scaffold`. */

import type { Command } from 'commander';
import { usageError } from '../core/errors.ts';
import { type Layer, layerNamed, LAYERS } from '../core/grid.ts';
import type { MatrixOptions } from '../jobs/matrix.ts';
import type { ScaffoldOptions } from '../jobs/scaffold.ts';
import { addJudgingFlags, addOutputFlags, allowFailingFlag, pythonFlag, valued } from './flags.ts';
import type { Presentation } from './output.ts';
import { checkOptionsOf, type OutputFlags, presentationOf } from './requests.ts';
import { parsePath, parseText } from './values.ts';

export interface MatrixRequest {
  command: 'matrix';
  options: MatrixOptions;
  allowFailing: boolean;
  presentation: Presentation;
}

export interface ScaffoldRequest {
  command: 'scaffold';
  options: ScaffoldOptions;
  presentation: Presentation;
}

const LAYER_LIST = Object.entries(LAYERS).map(([id, { name }]) => `${id} ${name}`);

const MATRIX_EXAMPLES = `
A cell is tagged when a test is marked or named for it, and earned when that test kills a mutant.
To mark a test, put a comment above it: testbite: layer L4, direction D1

Examples:
  testbite matrix
  testbite matrix test/cart.test.ts
  testbite matrix src/cart.ts --format markdown
  testbite matrix --static`;

const SCAFFOLD_EXAMPLES = `
Layers:
  ${LAYER_LIST.slice(0, 6).join(', ')},
  ${LAYER_LIST.slice(6).join(', ')}

Examples:
  testbite scaffold src/cart.ts
  testbite scaffold src/cart.ts --layers L0,L1,L4,L9 --print`;

export function defineMatrix(program: Command, give: (request: MatrixRequest) => void): void {
  const matrix = program
    .command('matrix')
    .summary('show what sorts of test there are, and which earn their place')
    .description('Place the tests on a grid of 11 layers by 10 directions, and list the empty cells that matter.')
    .argument('[paths...]', 'test files, folders, or source files for the tests that run them (default: the project)')
    .addHelpText('after', MATRIX_EXAMPLES);
  addJudgingFlags(matrix).option('--static', 'run no test, and show only the tags').addOption(allowFailingFlag());
  addOutputFlags(matrix, 'list every test');
  matrix.action((paths: string[]) => give(matrixRequest(paths, matrix.opts())));
}

export function defineScaffold(program: Command, give: (request: ScaffoldRequest) => void): void {
  const scaffold = program
    .command('scaffold')
    .summary("write skipped test skeletons for a file's functions")
    .description(
      "Write skeletons of tests for a file's public functions, into a new file. They are skipped until filled in.",
    )
    .argument('<file>', 'a source file, or file:10-40')
    .addHelpText('after', SCAFFOLD_EXAMPLES)
    .addOption(
      valued('--layers <list>', 'one skeleton for each of these (default: the empty cells that matter)', parseLayers),
    )
    .option('--print', 'print the file, and write nothing')
    .addOption(valued('--runner <name>', 'vitest, jest, mocha, node, pytest, unittest or django', parseText))
    .addOption(pythonFlag());
  addOutputFlags(scaffold, 'also list the title of each skeleton');
  scaffold.action((file: string) => give(scaffoldRequest(file, scaffold.opts())));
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

function scaffoldRequest(file: string, flags: ScaffoldOptions & OutputFlags): ScaffoldRequest {
  const { layers, print, runner, python } = flags;
  const options = { file: parsePath(file, '<file>'), layers, print, runner, python };
  return { command: 'scaffold', options, presentation: presentationOf(flags) };
}

function parseLayers(value: string, flag: string): Layer[] {
  const layers = parseText(value, flag)
    .split(',')
    .map((word) => {
      const layer = layerNamed(word);
      if (layer) return layer;
      throw usageError(
        `${flag} got "${word.trim()}", which is no layer.`,
        `Give some of these ids, with commas between them: ${LAYER_LIST.join(', ')}.`,
      );
    });
  return [...new Set(layers)];
}
