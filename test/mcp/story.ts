/** The official MCP client, and the story that it drives any build of the server through. */

import { deepStrictEqual } from 'node:assert';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client, type ClientOptions } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished } from 'vitest';

/** How to start `testbite mcp`. */
export interface Launch {
  command: string;
  args: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
}

export interface Told {
  summary: string;
  partial: boolean;
  next: string;
  counts: Record<string, number>;
  survivors: { file: string; line: number; original: string; replacement: string }[];
  tests: { id: string; file: string; asserts: string; outcome: string }[];
  requests: { id: string; blackBox: boolean; promptFile: string; answerFile: string }[];
  findings: { id: string; name: string }[];
  prompt: string;
}

export interface Story {
  /** With a weak test. A JavaScript project also needs a package.json that runs Vitest. */
  files: Record<string, string>;
  source: string;
  better: { file: string; text: string };
}

const javascriptTest = (ages: string): string => `import { expect, test } from 'vitest';
import { isAdult } from './age.js';
test('knows adults', () => expect(${ages}.map((age) => isAdult(age))).toEqual([false, true]));
`;
const pythonTest = (ages: string): string => `from age import is_adult


def test_knows_adults():
    assert [is_adult(age) for age in ${ages}] == [False, True]
`;

export const STORIES = {
  javascript: {
    files: {
      'age.js': 'export function isAdult(age) {\n  return age >= 18;\n}\n',
      'age.test.js': javascriptTest('[5, 40]'),
    },
    source: 'age.js',
    better: { file: 'age.test.js', text: javascriptTest('[17, 18]') },
  },
  python: {
    files: { 'age.py': 'def is_adult(age):\n    return age >= 18\n', 'test_age.py': pythonTest('[5, 40]') },
    source: 'age.py',
    better: { file: 'test_age.py', text: pythonTest('[17, 18]') },
  },
} satisfies Record<string, Story>;

export class Session {
  readonly client: Client;
  /** The server's stderr. */
  log = '';
  readonly #faults: Error[] = [];

  private constructor(options?: ClientOptions) {
    this.client = new Client({ name: 'test', version: '1' }, options);
    // oxlint-disable-next-line unicorn/prefer-add-event-listener -- it has no such method
    this.client.onerror = (error) => void this.#faults.push(error);
  }

  static async open({ env, ...launch }: Launch, options?: ClientOptions): Promise<Session> {
    const session = new Session(options);
    const transport = new StdioClientTransport({ ...launch, env: env as Record<string, string>, stderr: 'pipe' });
    transport.stderr?.on('data', (text) => (session.log += String(text)));
    onTestFinished(() => session.client.close());
    await session.client.connect(transport);
    // With the list, the client holds each result to its tool's schema.
    await session.client.listTools();
    return session;
  }

  /** As an agent does, it asks again for as long as the result is partial. */
  async call(
    name: string,
    input: Record<string, unknown> = {},
    onprogress?: (note: { progress: number }) => void,
  ): Promise<Told> {
    for (;;) {
      const told = await this.once(name, input, onprogress);
      if (!told.next.startsWith('The run goes on')) return told;
    }
  }

  async once(
    name: string,
    input: Record<string, unknown>,
    onprogress?: (note: { progress: number }) => void,
  ): Promise<Told> {
    const { content, structuredContent, isError } = await this.client.callTool(
      { name, arguments: input },
      { onprogress, timeout: 300_000 },
    );
    const { text } = content[0] as { text: string };
    if (isError) throw new Error(text);
    deepStrictEqual(this.#faults, []);
    deepStrictEqual(JSON.parse(text), structuredContent);
    deepStrictEqual(Object.keys(JSON.parse(text) as object).at(-1), 'next');
    return structuredContent as Told;
  }
}

/** Weak test, survivor, better test, none left. `folder` holds the story's files. */
export async function tell(session: Session, folder: string, { source, better }: Story): Promise<void> {
  const weak = await session.call('check_tests', { paths: [source] });
  expect(weak.survivors).toContainEqual(
    expect.objectContaining({ file: source, line: 2, original: 'age >= 18', replacement: 'age > 18' }),
  );
  expect(weak.next).toContain('write a test');

  writeFileSync(join(folder, better.file), better.text);
  const strong = await session.call('check_tests', { paths: [source] });
  const killed = weak.counts.killed! + weak.counts.survived!;
  expect(strong).toMatchObject({ partial: false, survivors: [], score: 100, counts: { killed, unjudged: 0 } });
  expect(strong.next).toContain('No survivor is left');
}
