import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { hasMask } from '../../src/secrets/index.ts';
import { leaksIn, type Planted, planted } from '../secrets/planted.ts';
import { mutantsIn, type Project, project, pythonProject, useSandbox } from './project.ts';

const [IN_SOURCE, IN_TESTS, IN_CONFIG] = [planted('source'), planted('tests'), planted('config')];
/** Only their names tell what these are. */
const [IN_DOTENV, IN_ENVIRONMENT] = ['dotenv', 'shell'].map((seed) => passwordOf(planted(seed))) as [Planted, Planted];
const ALL = [...IN_SOURCE, ...IN_TESTS, ...IN_CONFIG, IN_DOTENV, IN_ENVIRONMENT];
const PASSWORD = passwordOf(IN_SOURCE).text;

function passwordOf(secrets: Planted[]): Planted {
  return secrets.find(({ kind }) => kind === 'password')!;
}

function entries(secrets: Planted[]): string {
  return secrets.map(({ name, text }) => `  ${name}: '${text}',`).join('\n');
}

const SOURCE = `export function mayEnter(password, age) {
  // Stryker disable StringLiteral
  const keys = {
${entries(IN_SOURCE)}
  };
  // Stryker restore StringLiteral
  if (password !== '${PASSWORD}') return keys.none;
  return age >= 18;
}
export const half = (n) => (n > 10 ? n / 2 : '${PASSWORD}'.length);
`;

/** Each failure quotes every secret of the tests and the config, with no name beside it. */
const TESTS = `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { half, mayEnter } from '../src/door.js';
import { config } from '../src/config.js';
const mine = {
${entries(IN_TESTS)}
};
const quoted = [mine, config].flatMap(Object.values).concat('${IN_DOTENV.text}', '${IN_ENVIRONMENT.text}');
test('admits ${PASSWORD}', () => assert.equal(mayEnter('${PASSWORD}', 30), true, quoted.toReversed().join(' ')));
test('halves', () => assert.equal(half(40), 20, quoted.join(' ')));
`;

function planting(more: Record<string, string> = {}): Project {
  const made = project({
    'package.json': { type: 'module', scripts: { test: 'node --test' } },
    '.env': `MAIL_PASSWORD=${IN_DOTENV.text}\n`,
    'src/door.js': SOURCE,
    'src/config.js': `export const config = {\n${entries(IN_CONFIG)}\n};\n`,
    'test/door.test.js': TESTS,
    ...more,
  });
  made.env.DEPLOY_TOKEN = IN_ENVIRONMENT.text;
  return made;
}

function storedIn({ path }: Project): Record<string, string> {
  const names = readdirSync(join(path, '.testbite'), { recursive: true, encoding: 'utf8' });
  const read = (name: string): string => {
    const bytes = readFileSync(join(path, '.testbite', name));
    return (name.endsWith('.gz') ? gunzipSync(bytes) : bytes).toString();
  };
  const files = names.filter((name) => statSync(join(path, '.testbite', name)).isFile());
  return Object.fromEntries(files.map((name) => [name, read(name)]));
}

/** Runs a command, and holds all that it prints and stores to be free of secrets. */
async function quietly(where: Project, exitCode: number, ...args: string[]): Promise<string> {
  const { code, stdout, stderr } = await where.run(...args);
  expect(code, stderr).toBe(exitCode);
  const texts = Object.entries({ stdout, stderr, ...storedIn(where) });
  expect(texts.flatMap(([name, text]) => leaksIn(text, ALL).map((kind) => `${name}: ${kind}`))).toEqual([]);
  return stdout + stderr.slice(args.includes('json') ? stderr.length : 0);
}

test('no report or stored file holds a secret, and saved reports still name the same mutants', async () => {
  expect(new Set(leaksIn(SOURCE, IN_SOURCE)).size).toBeGreaterThan(30);
  const door = planting({
    'test/red.test.js': `import { test } from 'node:test';\ntest('is red with ${PASSWORD}', () => { throw new Error('${PASSWORD}'); });`,
  });
  const flags = ['--allow-failing', '--verbose'];
  await quietly(door, 0, 'check', 'src/door.js', ...flags, '--output', '.testbite.json');
  const saved = readFileSync(join(door.path, '.testbite.json'), 'utf8');
  const mutants = mutantsIn(saved);
  expect(leaksIn(saved, ALL)).toEqual([]);
  expect(mutants.filter(({ statusReason = '' }) => statusReason.length > 150 && hasMask(statusReason))).not.toEqual([]);
  const masked = mutants.filter(({ replacement }) => hasMask(replacement));
  expect(masked.map(({ status }) => status)).toContain('Killed');

  const again = await quietly(door, 0, 'check', '--mutants', '.testbite.json', ...flags, '--format', 'json');
  const ids = (json: string): string[] => json.match(/"(?:id|status|sourceHash)": .*/g)!;
  expect(ids(again)).toEqual(ids(saved));
  expect(await quietly(door, 0, 'report', '.testbite.json', '--allow-failing', '--format', 'json')).toBe(saved);
  expect(await quietly(door, 0, 'verify', '--sample', '2', '--verbose')).toMatch(/agree/);
  await quietly(door, 0, 'claims', 'src/door.js', ...flags);

  // The report is older than the file.
  door.folder.write({ 'src/door.js': `// A door.\n${SOURCE}` });
  await quietly(door, 0, 'waive', '--all', '--reason', `all but ${PASSWORD}`);
  const waived = storedIn(door)['waivers.jsonl']!;
  expect(waived.match(/"fingerprint"/g)).toHaveLength(
    mutants.filter(({ status }) => /Survived|NoCov/.test(status)).length,
  );
  expect(hasMask(waived)).toBe(true);

  const command = `node -e "import('./src/config.js').then((m) => { throw Object.values(m.config).join(' '); })"`;
  expect(hasMask(await quietly(door, 3, 'check', 'src/door.js', '--test-command', command))).toBe(true);
});

test('no prompt, answer, proposal or receipt holds a secret', async (context) => {
  const head = `import assert from 'node:assert/strict';\nimport { test } from 'node:test';\nimport { config } from '../src/config.js';\nimport { mayEnter } from '../src/door.js';\n`;
  const quote = `Object.values(config).toReversed().join(' ')`;
  const answer = `${head}
test('is wrong', () => assert.equal(mayEnter('a', 1), true, ${quote}));
test('knows the password', () => assert.equal(mayEnter('${PASSWORD}', 18), true));
test('refuses a stranger', () => assert.equal(mayEnter('a', 30), undefined));`;
  const door = planting();
  useSandbox(context, door, 'with bubblewrap');
  // The first answer fails to load, with the secrets in its message.
  door.home.write({
    test: `${head}throw new TypeError(${quote});\ntest('loads', () => assert.ok(mayEnter()));`,
    repair: answer,
  });
  const heard = join(door.home.path, 'heard');
  const model = [
    '--model-command',
    `(echo "kind: $TESTBITE_REQUEST_KIND"; cat) >> '${heard}'; cat ~/$TESTBITE_REQUEST_KIND`,
  ];
  const flags = ['--mode', 'example', ...model, '--rounds', '1', '--repairs', '1', '--max-functions', '1'];

  const report = await quietly(door, 0, 'harden', 'src/door.js:1-40', ...flags, '--write', '--format', 'json');
  expect(storedIn(door)['receipts.jsonl']).toContain("password !== 'rEdAcTeD");
  expect(hasMask(readFileSync(join(door.path, 'test/door.mayEnter.test.js'), 'utf8'))).toBe(false);
  const prompts = readFileSync(heard, 'utf8');
  expect(prompts.match(/^kind: \w+/gm)).toEqual(['kind: test', 'kind: repair']);
  expect(prompts.split('kind: repair')[1]).toContain('Authorization: Bearer rEdAcTeDrEd https:');
  expect(leaksIn(prompts, ALL)).toEqual([]);
  for (const { name } of IN_SOURCE) expect(prompts).toContain(`${name}: '`);
  expect(prompts).toMatch(/const mine = \{\s+item0: 'rEdAcTeD[^]*test\('admits rEdAcTeD/);
  const { candidates } = JSON.parse(report) as { candidates: { name: string; outcome: string }[] };
  expect(Object.fromEntries(candidates.map(({ name, outcome }) => [name, outcome]))).toEqual({
    loads: 'broken',
    'is wrong': 'finding',
    'knows the password': 'broken',
    'refuses a stranger': 'delivered',
  });
});

test('in Python, a witness with a secret becomes no test, and a masked mutant is replayed exactly', async (context) => {
  const door = pythonProject(context, {
    'pyproject.toml': '[tool.pytest.ini_options]\npythonpath = ["."]\n',
    'door.py': `def may_enter(password, age):\r\n    return password == b"${PASSWORD}" and age >= 18\r\n`,
    'test_door.py': `from door import may_enter\n\ndef test_enters():\n    assert may_enter(b"${PASSWORD}", 30)\n`,
  });
  expect(await quietly(door, 0, 'harden', 'door.py')).toContain('looks like a secret is left out');
  const replacements = mutantsIn(storedIn(door)['local/last-report.json']!).map(({ replacement }) => replacement);
  expect(replacements.filter(hasMask)).not.toEqual([]);
  await quietly(door, 0, 'verify');
});
