import { expect, test } from 'vitest';
import type { Reply } from '../../../src/apps/program/program.ts';
import { statementsIn, subcommandsIn, tidied } from '../../../src/hunt/outside/cli/help-text.ts';
import { helpOf } from '../../../src/hunt/outside/cli/help.ts';
import { sceneOf } from '../../../src/hunt/outside/cli/scene.ts';
import { surfacesOf } from '../../../src/hunt/outside/cli/surfaces.ts';
import { isPartNamed } from '../../../src/jobs/hunt/modes.ts';

const STYLES = {
  commander:
    'Usage: todo [options] [command]\n\nOptions:\n  -h, --help  display help\n\nCommands:\n  add [options] <title>  Add an item, and\n                         print its id\n  list|ls                List\n  help [command]         display help',
  yargs: 'cli.js <command>\n\nCommands:\n  cli.js add <title>  Add\n  cli.js list         List  [aliases: ls]',
  argparse:
    'usage: todo [-h] [--sort {id,due}]\n            {add,list} ...\n\npositional arguments:\n  {add,list}\n    add       Add\n    list      List',
  'bare argparse': 'usage: todo [-h] {add,list} ...\n\npositional arguments:\n  {add,list}',
  'argparse with a metavar':
    'usage: todo [-h] COMMAND ...\n\npositional arguments:\n  COMMAND\n    add       Add, and\n              print\n    list      List',
  'argparse with a title':
    'usage: todo [-h] command ...\n\ncommands:\n  command   What to do\n    add     Add\n    list    List',
  click: 'Usage: todo [OPTIONS] COMMAND [ARGS]...\n\n  Keeps a list.\n\nCommands:\n  add*  Add\n  list',
  typer: ' Usage: todo COMMAND\n\n╭─ Commands ────╮\n│ add    Add    │\n│ list   List   │\n╰───────────────╯',
  cobra:
    'Usage:\n  todo [command]\n\nAvailable Commands:\n  add         Add\n  completion  Generate\n  list        List\n\nFlags:\n  -h, --help   help\n\nUse "todo [command] --help" for more information about a command.',
  clap: 'USAGE:\n    todo <SUBCOMMAND>\n\nSUBCOMMANDS:\n    add     Add\n    list    List\n\nsee the manual for more',
  'groups with their own titles':
    'Usage: todo [options] [command]\n\nOptions:\n  -h  Help\n\nChange the list:\n  add [options] <title>  Add\n\nLook at it:\n  list  List\n\nEnvironment:\n  http_proxy  A proxy\n\nExamples:\n  todo milk  Adds milk',
  'usage lines': 'usage: todo add TITLE\n       todo list [--all]\n       todo --version',
  'a usage block': 'Usage:\r\n  todo add <title>   Add\r\n  todo list          List\r\n',
};

test.each(Object.entries(STYLES))('finds the subcommands in the help of %s', (_, help) => {
  expect(subcommandsIn(tidied(help), 'todo')).toEqual(['add', 'list']);
});

test('takes no choice of values, and not its own name, for a subcommand', () => {
  expect(subcommandsIn('usage: todo [-h] {asc,desc} file\n\npositional arguments:\n  {asc,desc}', 'todo')).toEqual([]);
  expect(subcommandsIn('Usage: todo add [options] <title>', 'todo', ['add'])).toEqual([]);
  expect(subcommandsIn('todo tag\n\nCommands:\n  todo tag set <x>  Set', 'todo', ['tag'])).toEqual(['set']);
});

test('makes a statement of each row and each sentence, however it is wrapped', () => {
  const help =
    'Usage: todo <title>\n\nAdds an item. Ids count\nfrom 1.\n\nOptions:\n  -d, --due <day>  When it\n                   is due\n      --quiet      Print nothing\n  -h, --help       Help';
  expect(statementsIn(help, 'todo -h').map(({ line, text }) => `${line} ${text}`)).toEqual([
    '1 todo <title>',
    '3 Adds an item.',
    '3 Ids count from 1.',
    '7 -d, --due <day> When it is due',
    '9 --quiet Print nothing',
  ]);
});

async function asked(answer: (call: string) => Reply) {
  const calls: string[] = [];
  const ask = (args: string[]): Promise<Reply> => {
    calls.push(args.join(' '));
    return Promise.resolve(answer(args.join(' ')));
  };
  const helps = await helpOf({ ask, invocation: { name: 'todo', line: 'todo' } }, () => (text) => text, []);
  return { calls, helps };
}

test('finds the form of help that works, and gives each subcommand a surface', async () => {
  const { helps, calls } = await asked((call) => {
    if (call === '-h') return { code: 0, output: STYLES.click };
    const [, name] = /^help (\w+)$/.exec(call) ?? [];
    return name ? { code: 0, output: `Usage: todo ${name} X` } : { code: 2, output: 'Unknown.' };
  });
  expect(calls).toEqual(['--help', '-h', 'add --help', 'add -h', 'help add', 'help list']);
  const [add, list] = surfacesOf('todo', helps, [], []);
  expect([add!.name, list!.name]).toEqual(['todo add', 'todo list']);
  expect(add!.text).toContain('$ todo help list');
  expect(add!.requirements.slice(2).map(({ id, file, text }) => `${id} ${file}: ${text}`)).toEqual([
    'R3 todo -h: add* Add',
    'R4 todo help add: todo add X',
  ]);
});

test('asks no more of a program that waits', async () => {
  expect((await asked(() => ({ output: '' }))).calls).toEqual(['--help']);
  const { calls } = await asked((call) => (call === '--help' ? { code: 0, output: STYLES.click } : { output: '' }));
  expect(calls).toEqual(['--help', 'add --help']);
});

test.each([
  [127, 'todo: not found'],
  [1, "  usage = 1\nModuleNotFoundError: No module named 'click'"],
  [1, 'SyntaxError: Unexpected token\n    at load (node:internal/x:1:2)'],
  [1, 'DATABASE_URL is not set'],
])('a program that always exits with %i and %j cannot be started', async (code, output) => {
  await expect(asked(() => ({ code, output }))).rejects.toMatchObject({
    problem: { exitCode: 3, cause: expect.stringContaining(output.trim()) },
  });
});

test.each([() => 'expected two arguments', (call: string) => `Traceback (most recent call last)\nNo file '${call}'`])(
  'a program that only has no help can be started',
  async (said) => {
    expect((await asked((call) => ({ code: 1, output: said(call) }))).helps).toEqual([
      { path: [], args: [], text: '' },
    ]);
  },
);

test('tells calls as shell lines', () => {
  const calls = [
    { cwd: '/b', args: ['add', "it's"], exitCode: 2 },
    { cwd: '/a', args: [''], env: { FILE: 'a b' }, stdin: '-1%\n', stdout: 'x', stderr: '', exitCode: 0 },
  ];
  expect(sceneOf('node t.js', calls, (text) => text)).toEqual({
    command: String.raw`printf '\0551%%\n' | FILE='a b' node t.js ''`,
    exitCode: 0,
    stdout: 'x',
    stderr: '',
    before: [String.raw`cd /b && node t.js add 'it'\''s'  # exit 2`],
  });
});

test('--unit names a part by any of the subcommands that share it', () => {
  const units = ['add', 'list', 'todo list', 'todo add, list, done', 'todo', 'dd', 'remove'];
  expect(units.filter((unit) => isPartNamed('todo add, list, done', unit))).toEqual(units.slice(0, 4));
});
