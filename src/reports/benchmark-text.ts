/** The result of `benchmark`, for a terminal and as Markdown. */

import type { ProbeResult } from '../jobs/benchmark/probes.ts';
import type { BenchmarkResult } from '../jobs/benchmark/result.ts';
import { dollars } from '../models/money.ts';
import { type Board, boardsOf } from './benchmark-board.ts';
import { code } from './markdown/text.ts';
import { waitingSection } from './model-text.ts';
import { messageLines, visible } from './plain.ts';
import { indent, page, paint, section, spaced, type TextOptions } from './style.ts';
import { cutTo, duration, plural, STOPPED } from './words.ts';

const LONGEST_LINE = 400;
/** GitHub makes a link of these whatever is escaped, except in code. */
const LINKED = /@|#\d|GH-\d|:\/\/|www\./i;
const APART = [
  'Give the modes spec, property, http, browser and cli to an agent that sees nothing but their prompts.',
  'The modes assumptions and baseline show the code, so give those to another.',
];

export function benchmarkText(result: BenchmarkResult, options: TextOptions): string {
  const { requests, problems } = result;
  if (requests.length > 0) {
    const trouble = section('Not wholly judged', problems.flatMap(messageLines), options);
    return page([waitingSection(requests, options), APART, trouble, footOf(result)]);
  }
  const boards = boardsOf(result).map(({ title, caveat, table, lists }) => {
    const [head, ...rows] = aligned(table.map((row) => row.map(visible))).map((row) => row.join('  ').trimEnd());
    const parts = lists.map((list) => {
      const items = list.items.map((item) => item.map((line) => oneLine(line, options)));
      return section(
        list.title,
        items.flatMap(([lead, ...rest]) => [lead!, ...indent(rest)]),
        options,
      );
    });
    return section(title, spaced([caveat.map(visible), [paint('dim', head!, options), ...rows], ...parts]), options);
  });
  return page([...boards, footOf(result)]);
}

export function benchmarkMarkdown(result: BenchmarkResult, options: TextOptions): string {
  if (result.requests.length > 0) return benchmarkText(result, options);
  const foot = footOf(result).map((line) => [escaped(line)]);
  return page([...boardsOf(result).flatMap((board) => markdownOf(board, options)), ...foot]);
}

export function probesText({ probes, stopped }: ProbeResult, options: TextOptions): string {
  const unsound = probes.filter(({ isSound }) => !isSound);
  const faults = unsound.flatMap((probe) => [
    `${probe.corpus}/${probe.unit}`,
    ...(['buggy', 'correct'] as const).map((version) => {
      const { showing, message } = probe[version];
      return `  ${version}: ${showing}${message === undefined ? '' : `: ${oneLine(message, options)}`}`;
    }),
  ]);
  const count = `${probes.length - unsound.length} of ${plural(probes.length, 'probe')}`;
  return page([
    section('Probes that do not show their bug', faults, options),
    [...(stopped ? [STOPPED[stopped]] : []), `Fail on the buggy version and pass on the correct one: ${count}.`],
  ]);
}

function markdownOf({ title, caveat, table, lists }: Board, options: TextOptions): string[][] {
  const [head, ...rows] = aligned(table.map((row) => row.map((cell) => escaped(visible(cell)).padEnd(3))));
  const rule = head!.map((cell) => '-'.repeat(cell.length));
  return [
    [`## ${escaped(title)}`],
    caveat.map((line) => escaped(visible(line))),
    [head!, rule, ...rows].map((row) => `| ${row.join(' | ')} |`),
    ...lists.flatMap((list) => [
      [`### ${list.title}`],
      list.items.flatMap((item) =>
        item.map((line, at) => `${at === 0 ? '' : '  '}- ${escaped(oneLine(line, options))}`),
      ),
    ]),
  ];
}

export function footOf({ work, stopped, attempts, requests }: BenchmarkResult): string[] {
  const isReplayed = requests.length === 0 && attempts.some(({ model }) => model.endsWith('(recorded)'));
  return [
    stopped && STOPPED[stopped],
    isReplayed && 'Recorded answers were replayed against the real code. No model was asked for those rows.',
    work &&
      `Ran ${plural(work.hunted, 'hunt')} and reused ${work.reused} in ${duration(work.durationMs)}` +
        (work.usd > 0 ? `, and spent ${dollars(work.usd)}.` : '.'),
  ].filter((line) => typeof line === 'string');
}

function aligned(table: string[][]): string[][] {
  const widths = table[0]!.map((_, column) => Math.max(...table.map((row) => row[column]!.length)));
  return table.map((row) => row.map((cell, column) => cell.padEnd(widths[column]!)));
}

function oneLine(text: string, { verbose }: TextOptions): string {
  const line = messageLines(text).join(' ').replaceAll(/ +/g, ' ');
  return verbose ? line : cutTo(line, LONGEST_LINE);
}

function escaped(text: string): string {
  return text.replace(/\S+/g, (word) =>
    LINKED.test(word) ? code(word).replace(/\\*\|/g, '\\|') : word.replace(/[\\`*_[\]<>|&~#@$]/g, '\\$&'),
  );
}
