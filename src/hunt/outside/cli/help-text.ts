/** Reads a help text: its subcommands, and its statements. */

import { joined, sentencesOf } from '../../spec/sentences.ts';
import { indentOf, type Line, numbered } from '../../spec/lines.ts';
import type { Statement } from '../prose.ts';

interface Entry {
  heading: string;
  lines: Line[];
}

const HEADING = /^(?:[^\s-].{0,60}:|\p{Lu}[\p{Lu} ]{2,40})$/u;
const USAGE = /^\s*(?:usage|or):/i;
const COMMANDS = /^(?!.*\b(?:options|flags|examples?)\b).*\b(?:(?:sub-?)?commands?|actions)\b/i;
const TAKES_A_COMMAND = /^\s*usage:\s.*[<[ ](?:sub)?command\b/im;
const OTHER_THINGS = /^$|\b(?:usage|options|flags|examples?|arg(?:ument)?s|environment|variables|codes?|files)\b/i;
const NAME = /^[a-z][\w:.-]*$/i;
const BUILT_IN = /^(?:help|version|completions?)$/;
const ABOUT_HELP = /^(?:-[h?],? )?--help\b|^help\b|--help"? for more information/;

/** Less the frames that Rich draws, whose titles become headings. */
export function tidied(output: string): string {
  return output
    .replaceAll(/\r\n?/g, '\n')
    .replaceAll(/.[\b]/g, '')
    .replaceAll(/^╭─+ (.+?) ─+╮$/gm, '$1:')
    .replaceAll(/^╰─+╯$|│$/gm, '')
    .replaceAll(/^│/gm, ' ')
    .replaceAll(/[ \t]{41,}/g, ' '.repeat(40))
    .replaceAll(/[ \t]+$/gm, '')
    .replaceAll(/\n{3,}/g, '\n\n')
    .replaceAll(/^\n+|\n+$/g, '');
}

/** `path` is the subcommand whose help it is. yargs and some others put it, and the program, before each name. */
export function subcommandsIn(help: string, program: string, path: string[] = []): string[] {
  const entries = entriesIn(help);
  const called = /^\s*(?:usage:\s+)?(\S+)/im.exec(help.slice(Math.max(0, help.search(/^\s*usage:/im))))?.[1];
  const terms = entries.map(({ heading, lines }) => ({
    heading,
    words: lines[0]!.text
      .trim()
      .split(/ {2,}|\t/)[0]!
      .split(' '),
  }));
  // Commands may be grouped under headings that say only what they are for.
  const isGrouped = TAKES_A_COMMAND.test(help) && !terms.some(({ heading }) => COMMANDS.test(heading));
  const lists = (heading: string): boolean => (isGrouped ? !OTHER_THINGS.test(heading) : COMMANDS.test(heading));
  const listed = terms.filter(({ heading }) => lists(heading));
  const isShared = listed.length > 1 && listed.every(({ words }) => words[0] === listed[0]!.words[0]);
  const names = terms.flatMap(({ heading, words }) => {
    const isPrefixed = words[0] === program || words[0] === called || (isShared && lists(heading));
    const rest = isPrefixed && words.length > 1 ? words.slice(1) : words;
    const own = path.every((step, at) => rest[at] === step) ? rest.slice(path.length) : rest;
    const isSentence = own.slice(1).filter((word) => /^[a-z]+$/.test(word)).length > 2;
    if (!lists(heading) && !(/^usage/i.test(heading) && isPrefixed && own !== words)) return [];
    return isSentence || !/^[a-z]/.test(own[0] ?? '') ? [] : [own[0]!.replace(/[|,*].*|:$/, '')];
  });
  const group = /^usage:(?:.|\n )*?\s(\S+)\s+\.\.\.$/m.exec(help)?.[1];
  const all = new Set([...names, ...choicesIn(entries, group)]);
  return [...all].filter((name) => NAME.test(name) && !BUILT_IN.test(name) && name !== group);
}

/** argparse ends its usage with `{add,list} ...`, or with a name, and lists the subcommands below that. */
function choicesIn(entries: Entry[], name: string | undefined): string[] {
  const firsts = entries.map(({ lines }) => lines[0]!.text);
  const start = firsts.findIndex((text) => text.trim().split(' ')[0] === name);
  const end = firsts.findIndex((text, at) => at > start && indentOf(text) !== 4);
  const rows = start === -1 ? [] : firsts.slice(start + 1, end === -1 ? undefined : end);
  if (rows.length > 0) return rows.map((text) => text.trim().split(' ')[0]!);
  return name?.startsWith('{') ? name.slice(1, -1).split(',') : [];
}

/** `call` is the command that prints it, and stands for its file. */
export function statementsIn(help: string, call: string): Statement[] {
  return entriesIn(help).flatMap(({ heading, lines }) => {
    const first = lines[0]!.text;
    const isRow = heading !== '' || USAGE.test(first) || /^\s*-|\S {2}/.test(first);
    return (isRow ? [joined(lines)] : sentencesOf(lines))
      .map(({ text, line }) => ({ text: text.replaceAll(/\s+/g, ' '), line }))
      .filter(({ text }) => /[\p{L}\p{N}]/u.test(text) && !ABOUT_HELP.test(text))
      .map((said) => ({ ...said, context: heading, origin: 'doc', file: call }));
  });
}

/** A row with the lines that it wraps to, or a paragraph. */
function entriesIn(help: string): Entry[] {
  const entries: Entry[] = [];
  const lines = numbered(help);
  let heading = '';
  let depth = 0;
  let open: Line[] | undefined;
  for (const [at, line] of lines.entries()) {
    const [text, indent] = [line.text.trim(), indentOf(line.text)];
    const next = lines.slice(at + 1, at + 3).find((one) => one.text);
    const opened = open ? indentOf(open[0]!.text) : 0;
    if (!text) {
      // clap parts the paragraphs of one option with empty lines.
      if (!heading || !next || indentOf(next.text) <= opened + 4) open = undefined;
    } else if (HEADING.test(text) && next && (indent === 0 || (!open && indentOf(next.text) > indent))) {
      [heading, depth, open] = [text.replace(/:$/, ''), indent, undefined];
    } else if (open && continues(open, line, heading)) open.push(line);
    else {
      if (indent <= depth && !open && entries.at(-1)?.heading === heading) heading = '';
      if (USAGE.test(text)) [heading, depth] = ['Usage', indent];
      open = [USAGE.test(text) ? { ...line, text: line.text.replace(USAGE, (word) => ' '.repeat(word.length)) } : line];
      entries.push({ heading, lines: open });
      // What follows one usage line and a gap is the description.
      if (USAGE.test(text) && lines.slice(at).find((one, index) => index > 0 && indentOf(one.text) < 4)?.text === '')
        depth = Infinity;
    }
  }
  return entries;
}

function continues(lines: Line[], { text }: Line, heading: string): boolean {
  if (lines.at(-1)!.text.endsWith('\\')) return true;
  const [first] = lines;
  const deeper = indentOf(text) - indentOf(first!.text);
  // So argparse sets in its subcommands.
  if (deeper === 2 && /^ {2}[^-\s]/.test(first!.text) && /^(?:positional|\w*commands)/.test(heading)) return false;
  // An option with no short form is set in by the width of one.
  if (/^\s*--?\w/.test(text) && deeper <= 4) return false;
  return deeper > 0 || (deeper === 0 && !heading && !/^\s*-|\S {2}/.test(first!.text));
}
