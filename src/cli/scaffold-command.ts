/** The command line of `testbite scaffold`. */

import type { Command } from 'commander';
import { usageError } from '../core/errors.ts';
import { type Layer, layerNamed, LAYERS } from '../core/grid.ts';
import type { ScaffoldOptions } from '../jobs/scaffold.ts';
import { addOutputFlags, pythonFlag, valued } from './flags.ts';
import type { Presentation } from './output.ts';
import { type OutputFlags, presentationOf } from './requests.ts';
import { parsePath, parseText } from './values.ts';

export interface ScaffoldRequest {
  command: 'scaffold';
  options: ScaffoldOptions;
  presentation: Presentation;
}

const LAYER_LIST = Object.entries(LAYERS).map(([id, { name }]) => `${id} ${name}`);

const EXAMPLES = `
Layers:
  ${LAYER_LIST.slice(0, 6).join(', ')},
  ${LAYER_LIST.slice(6).join(', ')}

Examples:
  testbite scaffold src/cart.ts
  testbite scaffold src/cart.ts --layers L0,L1,L4,L9 --print`;

export function defineScaffold(program: Command, give: (request: ScaffoldRequest) => void): void {
  const scaffold = program
    .command('scaffold')
    .summary("write skipped test skeletons for a file's functions")
    .description(
      "Write skeletons of tests for a file's public functions, into a new file. They are skipped until filled in.",
    )
    .argument('<file>', 'a source file, or file:10-40')
    .addHelpText('after', EXAMPLES)
    .addOption(
      valued('--layers <list>', 'one skeleton for each of these (default: the empty cells that matter)', parseLayers),
    )
    .option('--print', 'print the file, and write nothing')
    .addOption(valued('--runner <name>', 'vitest, jest, mocha, node, pytest, unittest or django', parseText))
    .addOption(pythonFlag());
  addOutputFlags(scaffold, 'also list the title of each skeleton');
  scaffold.action((file: string) => give(scaffoldRequest(file, scaffold.opts())));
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
