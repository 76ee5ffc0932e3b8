/** Runs every command that the skill names, as an agent would, and its worked examples. */

import { spawnSync } from 'node:child_process';
import { chmodSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import { commandsIn, filesIn, inlineCode, PAGES } from '../skill/pages.ts';
import { type Ended, needChromium, type Project, project, pythonProject, ROOT, useSandbox } from './project.ts';

const NAMED = [...new Set([...PAGES.values()].flatMap(commandsIn))];
const EXAMPLES = PAGES.get('references/examples.md')!;
const OF_EXAMPLES = commandsIn(EXAMPLES);
const OF_PROGRAMS = NAMED.filter((command) => command.startsWith('testbite hunt --mode'));

const HEAD = `import assert from 'node:assert/strict';\nimport { test } from 'node:test';\nimport { fee } from '../src/fee.js';\n`;
const FEE = 'export function fee(total) {\n  return total > 100 ? 0 : 5;\n}\n';
const NODE_TEST = { 'package.json': { name: 'shop', type: 'module', scripts: { test: 'node --test' } } };
const STARTER = 'node_modules/.bin/testbite';

/** Through a shell, word for word, but for the id that a reader would fill in. */
function shellIn(made: Project): { run: (command: string, id?: string) => Ended; ran: Set<string> } {
  made.folder.write({ [STARTER]: `#!/bin/sh\nexec "${made.node}" "${join(ROOT, 'dist/cli/main.js')}" "$@"\n` });
  chmodSync(join(made.path, STARTER), 0o755);
  const env = { ...made.env, npm_config_offline: 'true', npm_config_update_notifier: 'false' };
  const withStarter = { ...env, PATH: [join(made.path, STARTER, '..'), made.env.PATH].join(delimiter) };
  const ran = new Set<string>();
  const run = (command: string, id = 'ID'): Ended => {
    ran.add(command);
    const options = { cwd: made.path, env: command.startsWith('npx') ? env : withStarter, encoding: 'utf8' } as const;
    const { status, stdout, stderr } = spawnSync('sh', ['-c', command.replace(/\bID\b/, id)], options);
    return { code: status, stdout, stderr };
  };
  return { run, ran };
}

function expectEnd({ code, stdout, stderr }: Ended, wanted: number, shown: RegExp): string {
  expect(code, stdout + stderr).toBe(wanted);
  expect(stdout).toMatch(shown);
  return shown.exec(stdout)![1] ?? stdout;
}

test('the commands of the skill find placebo tests and a planted bug, with no key', (context) => {
  const antiPatterns = inlineCode(PAGES.get('references/anti-patterns.md')!).filter((code) =>
    /fee\(.*[;}]$/.test(code),
  );
  const placebos = antiPatterns.map((code, n) => `test('case ${n}', () => { ${code.replaceAll('\\|', '|')} });\n`);
  const sound = `${HEAD}test('a small order pays', () => assert.equal(fee(10), 5));\n`;
  const made = project({
    ...NODE_TEST,
    '.gitignore': 'node_modules\n',
    'testbite.config.json': { workers: 1, ignore: { operators: ['NumberLiteral', 'BlockStatement', 'ReturnValue'] } },
    'SPEC.md': '# Shipping\n\n`fee(total)` is 0 from a total of 100. Below that it is 5.\n',
    'src/fee.js': FEE,
    'test/fee.test.js': sound + placebos.join(''),
  });
  useSandbox(context, made, 'with bubblewrap');
  made.folder.remove('node_modules');
  made.folder.git('init', '--initial-branch', 'main');
  made.folder.commit();
  const { run, ran } = shellIn(made);

  const version = expectEnd(run('testbite --version'), 0, /^\d+\.\d+\.\d+/);
  expect(run('npx --no-install testbite --version').stdout).toBe(version);
  expectEnd(run('testbite check'), 0, /Nothing to judge/);

  const report = expectEnd(run('testbite check src/fee.js'), 0, /Survived[^]*Placebo tests/);
  expect([placebos.length, report.match(/^ +test\/fee.test.js:\d+ +case/gm)?.length]).toEqual([6, 6]);
  const witness = /```text\n([^]*?)\n *```/.exec(PAGES.get('SKILL.md')!)![1]!;
  expect(report.replaceAll(/^ +/gm, '')).toContain(witness.replaceAll(/^ +/gm, ''));
  const survivor = /EqualityOperator +(\w+)/.exec(report)![1];
  expectEnd(run('testbite waive ID --reason "why it changes nothing"', survivor), 0, /[Ww]aived/);
  made.folder.remove('.testbite/waivers.jsonl').write({ 'test/fee.test.js': sound });

  expectEnd(run('testbite claims src/fee.js'), 0, /Proven/);
  expectEnd(run('testbite matrix src/fee.js'), 0, /L2 D1/);
  expectEnd(run('testbite scaffold src/fee.js --print'), 0, /skip.*fee: boundary/);

  expectEnd(run('testbite harden src/fee.js'), 0, /Delivered/);
  const pinnedBug = expectEnd(run('testbite review --list'), 0, /(\w{8}) +`fee\(100\)` gives `5`/);
  expectEnd(run('testbite review --drop ID', pinnedBug), 0, /Dropped/);

  const answerFile = expectEnd(run('testbite hunt src/fee.js --spec SPEC.md'), 4, /read +\S+\s+write +(\S+)/);
  const tag = '// testbite: requirement R1, layer L2, direction D1';
  made.folder.write({ [answerFile]: `${HEAD}${tag}\ntest('free at 100', () => assert.equal(fee(100), 0));\n` });
  const finding = expectEnd(run('testbite resume'), 0, /Findings[^]*?fee in src\/fee.js +(\w+)/);
  made.folder.write({ 'src/fee.js': FEE.replace('>', '>=') });
  expectEnd(run('testbite review --try ID', finding), 0, /[Pp]asses/);
  expectEnd(run('testbite review --accept ID', finding), 0, /Added/);
  expect(readFileSync(join(made.path, 'test/fee.requirements.test.js'), 'utf8')).not.toContain('expectedFailure');
  expectEnd(run('testbite check src/fee.js --fail-on-survivors --fail-on-placebo'), 0, /score +100%/);

  made.folder.write({ 'src/fee.js': `${FEE.replace('>', '>=')}export const due = () => Date.now();\n` });
  expectEnd(run('testbite check --fail-on-survivors --fail-on-placebo'), 1, /Gate failed: --fail-on-survivors/);
  expectEnd(run('testbite harden src/fee.js --model agent'), 4, /Waiting for your coding agent/);
  expectEnd(run('testbite doctor'), 0, /node:test|node --test/);

  expect([...ran, ...OF_EXAMPLES, ...OF_PROGRAMS].toSorted()).toEqual(NAMED.toSorted());
});

test('its commands for running programs each end in a request for the agent', (context) => {
  const page = '<title>Shop</title><h1>Welcome</h1>';
  const made = project(
    {
      ...NODE_TEST,
      'API.md': '# Shop\n\n`GET /items` answers with 200.\n\nThe page `/` has the heading "Welcome".\n',
      'server.js': `import { createServer } from 'node:http';
        createServer((_, out) => out.setHeader('content-type', 'text/html').end('${page}')).listen(process.env.PORT, '127.0.0.1');`,
      'cli.js': "console.log('Usage: greet NAME\\n\\nPrints a greeting for NAME.');",
    },
    'playwright',
  );
  useSandbox(context, made, 'with bubblewrap');
  needChromium(context);
  const { run } = shellIn(made);
  expect(OF_PROGRAMS).toHaveLength(3);
  for (const command of OF_PROGRAMS) expectEnd(run(command), 4, /Waiting for your coding agent/);
});

test('its worked examples pass, and leave no survivor', (context) => {
  const files = Object.entries(filesIn(EXAMPLES));
  const endingIn = (ending: string): Record<string, string> =>
    Object.fromEntries(files.filter(([name]) => name.endsWith(ending)));
  const [javascript, python, ...more] = OF_EXAMPLES;
  expect([files.length, more]).toEqual([8, []]);
  const config = { 'testbite.config.json': '{"workers":1}' };
  const whole = /score +100%[^]*coverage +100%/;
  expectEnd(shellIn(project({ ...NODE_TEST, ...config, ...endingIn('.js') })).run(javascript!), 0, whole);
  expectEnd(shellIn(pythonProject(context, { ...config, ...endingIn('.py') }, 'python-9')).run(python!), 0, whole);
});
