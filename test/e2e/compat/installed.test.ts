/** The package as users get it: packed, or built by npm from git, and installed outside the checkout. */

import { execFile, execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, test, type TestContext } from 'vitest';
import { type Launch, Session, STORIES, tell } from '../../mcp/story.ts';
import { Folder } from '../../project/folder.ts';
import { mutantsIn, needToolchain, Project, ROOT, verdictOn } from '../project.ts';

/** The rest of the repository has no bearing on the package. One file of it stays, to be left out. */
const UNUSED = /^(?:test|bench|examples|docs)\/(?!layout\.test\.ts)/;
const QUICK = ['--prefer-offline', '--no-audit', '--no-fund'];

const base = realpathSync(mkdtempSync(join(tmpdir(), 'testbite-installed-')));
const snapshot = join(base, 'snapshot');
/** The projects that have testbite as their dependency. */
const homes = { tarball: join(base, 'from tarball é'), git: join(base, 'from-git') };
const packageIn = (home: string): string => join(home, 'node_modules/testbite');

/** Without the variables of the npm that runs these tests, which name the checkout. */
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(npm_(?!config_(registry|cache)$)|GIT_(?!SSL))/.test(name)),
);
const run = (cwd: string, program: string, ...args: string[]): Promise<{ stdout: string }> =>
  promisify(execFile)(program, args, { cwd, env });

function filesIn(dir: string): string[] {
  return readdirSync(dir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name).slice(dir.length + 1))
    .filter((file) => !file.startsWith('node_modules/'))
    .toSorted();
}

const tracked = execFileSync('git', ['ls-files', '-z'], { cwd: ROOT, encoding: 'utf8' })
  .split('\0')
  .filter((file) => file !== '' && !UNUSED.test(file) && existsSync(join(ROOT, file)));

beforeAll(async () => {
  for (const file of tracked) cpSync(join(ROOT, file), join(snapshot, file));
  // npm installs every devDependency before it builds, and the linters and test tools would take most of the time.
  const manifest = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8')) as { devDependencies: object };
  const needed = Object.entries(manifest.devDependencies).filter(([name]) => /^(?:typescript$|@types\/)/.test(name));
  new Folder(snapshot).write({ 'package.json': { ...manifest, devDependencies: Object.fromEntries(needed) } });
  const settings = [
    'user.name=test',
    'user.email=test@example.com',
    'commit.gpgsign=false',
    'core.hooksPath=',
    'gc.auto=0',
  ];
  for (const words of [
    ['init', '-q'],
    ['add', '-f', '.'],
    ['commit', '-qm', 'snapshot'],
  ])
    await run(snapshot, 'git', ...settings.flatMap((one) => ['-c', one]), ...words);

  const install = (home: string, spec: string): Promise<unknown> => {
    new Folder(home).write({ 'package.json': { name: 'app', type: 'module', scripts: { test: 'vitest run' } } });
    return run(home, 'npm', 'install', '--save-dev', ...QUICK, spec);
  };
  await install(homes.git, `git+file://${snapshot}`);
  // One build serves both.
  cpSync(join(packageIn(homes.git), 'dist'), join(snapshot, 'dist'), { recursive: true });
  const { stdout } = await run(snapshot, 'npm', 'pack', '--ignore-scripts', '--silent');
  await install(homes.tarball, join(snapshot, stdout.trim()));
}, 600_000);

afterAll(() => rmSync(base, { recursive: true, force: true }));

test('both hold all that runs, and nothing else', () => {
  const files = filesIn(packageIn(homes.tarball));
  const shipped = tracked.filter((file) => /^(?:corpora|schema|skills)\//.test(file));
  const built = tracked
    .filter((file) => file.startsWith('src/') && !/\.d\.[cm]?ts$/.test(file))
    .map((file) => file.replace('src/', 'dist/').replace(/\.([cm]?)ts$/, '.$1js'));
  const expected = ['LICENSE', 'README.md', 'action.yml', 'package.json', ...shipped, ...built];
  expect(files.filter((file) => !/^dist\/.*\.d\.[cm]?ts$/.test(file))).toEqual(expected.toSorted());
  expect(files).toContain('dist/index.d.ts');
  expect(filesIn(packageIn(homes.git))).toEqual(files);

  const programs = readFileSync(join(ROOT, 'action.yml'), 'utf8').match(/\bdist\/[\w/]+\.js/g);
  expect(files).toEqual(expect.arrayContaining(programs!));
});

/** The JavaScript project is the one that holds the package. The Python one uses it from afar, as it would a global one. */
function projectOf(context: TestContext, language: keyof typeof STORIES, home: string): Project {
  if (language === 'javascript') return new Project(new Folder(home).write(STORIES.javascript.files));
  needToolchain(context, 'python-plain');
  const files = { ...STORIES.python.files, 'pyproject.toml': '[project]\nname = "app"\n' };
  return new Project(new Folder(`${home}-python`).write(files), 'python-plain');
}

test.for([
  ['tarball', 'javascript', false],
  ['tarball', 'python', false],
  ['git', 'javascript', false],
  ['git', 'python', true],
] as const)('from the %s, init, skill, check and mcp work in %s', async ([from, language, isTold], context) => {
  const made = projectOf(context, language, homes[from]);
  const story = STORIES[language];
  const testbite = async (...args: string[]): Promise<string> =>
    (
      await promisify(execFile)(join(homes[from], 'node_modules/.bin/testbite'), args, {
        cwd: made.path,
        env: made.env,
      })
    ).stdout;

  await testbite('init', '--yes', '--agent', 'claude-code', '--no-skill', '--no-workflow');
  await testbite('skill', '--yes', '--project', '--agent', 'claude-code');
  expect(filesIn(join(made.path, '.claude/skills/testbite'))).toEqual(
    expect.arrayContaining(filesIn(join(ROOT, 'skills/testbite'))),
  );

  // The search for witnesses runs the package's files in the strict sandbox. Both installs have the same files.
  const isWitnessed = from === 'tarball';
  const flags = ['--workers', '1', '--format', 'json', ...(isWitnessed ? [] : ['--no-witness'])];
  const report = await testbite('check', story.source, ...flags);
  expect(verdictOn(mutantsIn(report), 'age > 18')).toBe(`Survived by ${language === 'python' ? 'pytest' : 'vitest'}`);
  expect(report.includes('"witness"')).toBe(isWitnessed);

  // The server starts as `init` has told the agent to start it.
  const { mcpServers } = JSON.parse(readFileSync(join(made.path, '.mcp.json'), 'utf8')) as {
    mcpServers: { testbite: Pick<Launch, 'command' | 'args'> };
  };
  const session = await Session.open({ ...mcpServers.testbite, cwd: made.path, env: made.env });
  expect((await session.client.listTools()).tools.map(({ name }) => name)).toContain('check_tests');
  if (isTold) await tell(session, made.path, story);
});
