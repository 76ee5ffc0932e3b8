/** A model for `--model-command` that answers from a script, and keeps what it was asked. */

import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { folder } from '../project/folder.ts';

const PROGRAM = `
const fs = require('node:fs');
const prompt = fs.readFileSync(0, 'utf8');
const { TESTBITE_REQUEST_KIND: kind, TESTBITE_TEST_FILE: testFile } = process.env;
fs.appendFileSync(__dirname + '/asked.jsonl', JSON.stringify({ kind, testFile, prompt }) + '\\n');
const [, answer = ''] = require('./script.json').find(([clue]) => prompt.includes(clue)) ?? [];
process.stdout.write(answer);
`;

/** The first entry whose clue is in the prompt gives the answer. */
export function scriptedModel(script: [clue: string, answer: string][]) {
  const { path } = folder({ 'model.cjs': PROGRAM, 'script.json': JSON.stringify(script) });
  const log = join(path, 'asked.jsonl');
  return {
    flags: ['--model-command', `'${process.execPath}' '${join(path, 'model.cjs')}'`],
    asked(): { kind: string; testFile: string; prompt: string }[] {
      const lines = existsSync(log) ? readFileSync(log, 'utf8').trim().split('\n') : [];
      return lines.map((line) => JSON.parse(line));
    },
  };
}
