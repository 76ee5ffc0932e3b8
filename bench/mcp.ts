/** The part that times a repeat call of the MCP server against the same check as a command. */

import { cpSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { ENV, run } from './command.ts';
import { BenchError } from './errors.ts';
import { seconds, table, times } from './markdown.ts';
import { type Outcome, type Part, target } from './part.ts';
import { CLI, inWork, ROOT } from './paths.ts';
import { progress } from './progress.ts';
import { mutantsOf, type Report } from './report.ts';
import { median } from './statistics.ts';

const SOURCE = 'src/shipping.ts';
const TEST = 'test/shipping.test.ts';
const CASES = ['unchanged', 'after a test edit'] as const;

interface Timed {
  seconds: number;
  survivors: string[];
}

export const mcp: Part = {
  name: 'mcp',
  title: 'Repeat calls over MCP',

  async run({ runs }): Promise<Outcome> {
    // One copy each, so that neither finds the other's verdicts in the cache.
    const [served, typed] = [copyOfExample('mcp-server'), copyOfExample('mcp-command')];
    const client = new Client({ name: 'bench', version: '1' });
    const env = ENV as Record<string, string>;
    await client.connect(new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp'], cwd: served, env }));
    const taken = CASES.map((name) => ({ name, command: [] as number[], call: [] as number[] }));
    try {
      await Promise.all([byCommand(typed), byCall(client)]);
      for (let round = 1; round <= runs; round++) {
        progress(`mcp: run ${round} of ${runs}`);
        for (const one of taken) {
          if (one.name !== 'unchanged') for (const dir of [served, typed]) editTest(dir, round);
          const [command, call] = [await byCommand(typed), await byCall(client)];
          if (command.survivors.length === 0 || command.survivors.join() !== call.survivors.join())
            throw new BenchError(`The survivors differ: ${command.survivors.join()} and ${call.survivors.join()}.`);
          one.command.push(command.seconds);
          one.call.push(call.seconds);
        }
      }
    } finally {
      await client.close();
    }
    const rows = taken.map(({ name, command, call }) => ({ name, command: median(command), call: median(call) }));
    return {
      blocks: [
        table(
          ['project', '`testbite check`', '`check_tests`', 'ratio'],
          rows.map(({ name, command, call }) => [name, seconds(command), seconds(call), times(call / command)]),
        ),
        `On examples/shipping, with the cache and witnesses on both sides; medians of ${runs}, taken in turns.`,
      ],
      targets: rows.map(({ name, command, call }) =>
        target(`A warm call takes under half the command's time, ${name}`, times(call / command), call < command / 2),
      ),
      data: taken,
    };
  },
};

function copyOfExample(name: string): string {
  const dir = inWork(name);
  rmSync(dir, { recursive: true, force: true });
  cpSync(join(ROOT, 'examples/shipping'), dir, {
    recursive: true,
    filter: (path) => !/\/(?:\.testbite|node_modules)$/.test(path),
  });
  symlinkSync(join(ROOT, 'node_modules'), join(dir, 'node_modules'));
  return dir;
}

/** Every edit is new, so that none is in the cache. */
function editTest(dir: string, round: number): void {
  const text = readFileSync(join(dir, TEST), 'utf8');
  const edited = text.replace(/toBeGreaterThan\(\d+\)/, `toBeGreaterThan(${round})`);
  if (edited === text) throw new BenchError(`${TEST} no longer has the assertion that the benchmark edits.`);
  writeFileSync(join(dir, TEST), edited);
}

async function byCommand(cwd: string): Promise<Timed> {
  const ended = await run({ program: process.execPath, args: [CLI, 'check', SOURCE, '--format', 'json'], cwd });
  const survivors = mutantsOf(JSON.parse(ended.stdout) as Report).filter(({ status }) => status === 'Survived');
  return { seconds: ended.seconds, survivors: survivors.map(({ id }) => id).toSorted() };
}

async function byCall(client: Client): Promise<Timed> {
  const started = performance.now();
  const result = await client.callTool({ name: 'check_tests', arguments: { paths: [SOURCE] } });
  const taken = (performance.now() - started) / 1000;
  const told = result.structuredContent as { partial: boolean; survivors: { id: string }[] } | undefined;
  if (!told || told.partial)
    throw new BenchError(`check_tests gave no whole result: ${JSON.stringify(result.content)}`);
  return { seconds: taken, survivors: told.survivors.map(({ id }) => id).toSorted() };
}
