/** What `doctor` found, as text and as JSON. */

import { VERSION } from '../core/version.ts';
import type { Diagnosed, DoctorResult, PackageDiagnosis } from '../jobs/doctor/result.ts';
import { messageLines, printJson, visible } from './plain.ts';
import type { DoctorReport } from './shapes/doctor.ts';
import { capped, hiddenNote, page, paint, section, type TextOptions, type Tint } from './style.ts';

const FORMAT_VERSION = 1;
const MOST_LINES = 12;
const TINTS: Record<Diagnosed['status'], Tint> = { ok: 'green', off: 'dim', warning: 'yellow', error: 'red' };
const [STATUS_WIDTH, LABEL_WIDTH] = [9, 16];

type Rows = Record<string, Diagnosed | string | undefined>;

export function doctorJson(result: DoctorResult): string {
  return printJson({ version: FORMAT_VERSION, testbite: VERSION, ...result } satisfies DoctorReport);
}

export function doctorText(result: DoctorResult, style: TextOptions): string {
  const { project, config, base, packages, sandbox, browser, model, agents, canCheck } = result;
  const block = (title: string, rows: Rows): string[] =>
    section(
      visible(title),
      Object.entries(rows).flatMap(([label, row]) => (row === undefined ? [] : rowLines(label, row, style))),
      style,
    );
  return page([
    block(`testbite ${VERSION}`, { project, config, base }),
    ...packages.map((pkg) => block(titleOf(pkg, packages), packageRows(pkg))),
    block('This machine', { sandbox: sandbox.standard, 'strict sandbox': sandbox.strict, browser, model }),
    block('Coding agents', { skill: agents.skill, hook: agents.hook, 'MCP server': agents.mcp }),
    [canCheck ? '`testbite check` can run here.' : '`testbite check` cannot run here until each error is mended.'],
  ]);
}

/** A test script of several steps gives one package several suites. */
function titleOf(pkg: PackageDiagnosis, all: PackageDiagnosis[]): string {
  const { dir, name, language } = pkg;
  const where = dir === '.' ? '' : ` in ${dir}`;
  const suites = all.filter((one) => one.dir === dir && one.language === language);
  const which = suites.length > 1 ? `, suite ${suites.indexOf(pkg) + 1} of ${suites.length}` : '';
  return `${language === 'python' ? 'Python' : 'JavaScript'}${where}${name === undefined ? '' : ` (${name})`}${which}`;
}

function packageRows({ language, runner, interpreter, testCommand, tests, fastPath }: PackageDiagnosis): Rows {
  const name = language === 'python' ? 'Python' : 'Node.js';
  return {
    runner,
    interpreter: interpreter && `${name} ${interpreter.version}, ${interpreter.path}`,
    'test command': testCommand,
    tests,
    'fast path': fastPath,
  };
}

/** A row that is a string is a fact, with no status. */
function rowLines(label: string, row: Diagnosed | string, style: TextOptions): string[] {
  if (typeof row === 'string') return [' '.repeat(STATUS_WIDTH) + label.padEnd(LABEL_WIDTH) + visible(row)];
  const [first, ...all] = messageLines(row.detail);
  const shown = capped(all, MOST_LINES, style);
  const rest = [...shown, ...hiddenNote(all.length - shown.length, style, ' lines')];
  const remedy = row.remedy === undefined ? [] : messageLines(`→ ${row.remedy}`);
  return [
    paint(TINTS[row.status], row.status.padEnd(STATUS_WIDTH), style) + label.padEnd(LABEL_WIDTH) + first,
    ...[...rest, ...remedy].map((line) => line && ' '.repeat(STATUS_WIDTH + LABEL_WIDTH) + line),
  ];
}
