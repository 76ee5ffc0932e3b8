/** Reads Markdown, reStructuredText, plain text and doc comments as one flat list of blocks. Real documents mix them. */

import { entryName, LISTING, opensField, ownId, SECTION, TRAIT } from './fields.ts';
import { type CleanLine, cleaned, dedented, indentOf, type Line } from './lines.ts';

export type Block =
  | { kind: 'heading'; level: number; title: string; line: number }
  | { kind: 'address'; label: string; address: string }
  | Body;

export type Body = { indent: number; lines: Line[] } & (
  | { kind: 'paragraph' | 'item' | 'label' }
  | { kind: 'entry'; name: string }
  | { kind: 'code'; language: string }
  | { kind: 'row'; header: string }
);

const ATX = /^(#{1,6})\s+(\S.*)$/;
const RULE = /^([-=~^*_+#"'`])(?: ?\1){2,}$|^(?:==|--)$/;
const TABLE_RULE = /^(?=.*[-=]{2}|\|.*-)(?=.*[|+ ])[-=|+: ]+$/;
const MARKER = /^(?:[-*+•]|\d{1,3}[.)])(?:\s+(?:\[[ xX]\] )?|$)/;
const ADDRESS = /^\[([^\]]{1,100})\]: *(\S+)(?: ["'(].*)?$/;
const DIRECTIVE = /^\.\. (?:([\w:-]{1,40})::(.*))?/;
const SPOKEN = /^(?:note|warning|important|attention|caution|tip|hint|admonition|versionchanged|deprecated)$/;
const DECLARED = /^(?:\w+:)?(?:auto)?(?:function|class|method)$/;
const SHOWN = /^(?:code|code-block|sourcecode|doctest|testcode|math|productionlist)$/;
const PROSE = /^(?!\/\/|#)[^=({;]{0,60}?(?:\p{L}{1,30},? ){3}\p{L}|^\p{Lu}[\p{L}\d ,'-]*[.:]$/u;

export function blocksOf(lines: Line[]): Block[] {
  return new Reader(cleaned(lines)).read();
}

class Reader {
  readonly #lines: CleanLine[];
  readonly #blocks: Block[] = [];
  /** In reStructuredText, a style of heading gets its level when it is first seen. */
  readonly #styles: string[] = [];
  #at = 0;
  /** The docstring section that lists names. NumPy's is underlined, and describes each name below it. */
  #listing: { indent: number; isNumpy: boolean } | undefined;

  constructor(lines: CleanLine[]) {
    this.#lines = lines;
  }

  read(): Block[] {
    while (this.#at < this.#lines.length) this.#next();
    return this.#blocks;
  }

  #next(): void {
    const first = this.#lines[this.#at++]!;
    const text = first.text.trim();
    const indent = indentOf(first.text);
    if (first.fence)
      return this.#code(
        this.#while((line) => line.fence === 'inside'),
        indent,
        text.split(/\s/)[0],
      );
    if (!text || RULE.test(text) || TABLE_RULE.test(text)) return;
    if (this.#listing && indent < this.#listing.indent) this.#listing = undefined;
    if (text.startsWith('>>>'))
      return this.#code(
        [first, ...this.#while((line) => !!line.text && !line.fence && indentOf(line.text) >= indent)],
        indent,
      );
    if (/^@example\b/.test(text)) return this.#example(first);
    if (DIRECTIVE.test(text)) return this.#directive(first);
    if (this.#isIndentedCode(text, indent)) return this.#code([first, ...this.#deeperThan(indent - 1)], indent);
    const address = ADDRESS.exec(text);
    if (address) this.#blocks.push({ kind: 'address', label: address[1]!, address: address[2]! });
    else if (!this.#table(first) && !this.#heading(first)) this.#prose(first);
  }

  #while(holds: (line: CleanLine) => boolean): CleanLine[] {
    const start = this.#at;
    while (this.#at < this.#lines.length && holds(this.#lines[this.#at]!)) this.#at++;
    return this.#lines.slice(start, this.#at);
  }

  #deeperThan(indent: number): Line[] {
    return this.#while(({ text, fence }) => !fence && (!text || indentOf(text) > indent));
  }

  #textAt(distance: number): string {
    const line = this.#lines[this.#at + distance];
    return line && !line.fence ? line.text : '';
  }

  #code(lines: Line[], indent: number, language = ''): void {
    const start = lines.findIndex(({ text }) => text);
    const shown = lines.slice(start, lines.findLastIndex(({ text }) => text) + 1);
    if (start !== -1) this.#blocks.push({ kind: 'code', lines: dedented(shown), indent, language });
  }

  #isIndentedCode(text: string, indent: number): boolean {
    const above = this.#blocks.at(-1);
    const outer = above && 'indent' in above ? above : undefined;
    const lead = outer && outer.kind !== 'code' ? outer.lines.at(-1)!.text : '';
    if (indent < (outer?.indent ?? 0) + (lead.endsWith(':') ? 2 : 4)) return false;
    if (lead.endsWith('::')) return true;
    return !this.#listing && !MARKER.test(text) && !opensField(text) && !PROSE.test(text) && !/^[|`]/.test(text);
  }

  #example({ text, line }: Line): void {
    const start = this.#at;
    const rest = text.trim().slice('@example'.length).trim();
    const lines = this.#while((next) => !next.fence && !/^\s*@[a-z]\w*(?:\s|$)/.test(next.text));
    const isFenced = this.#lines[this.#at]?.fence !== undefined;
    const isCaption =
      rest.startsWith('<caption>') || (rest !== '' && (isFenced || (PROSE.test(rest) && lines.length > 0)));
    const label = isCaption ? rest.replaceAll(/<\/?caption>/g, '') : 'Example';
    this.#blocks.push({ kind: 'label', indent: 0, lines: [{ text: label, line }] });
    if (isFenced) this.#at = start;
    else this.#code(rest && !isCaption ? [{ text: rest, line }, ...lines] : lines, 0);
  }

  #directive({ text, line }: Line): void {
    const [, name = '', argument = ''] = DIRECTIVE.exec(text.trim())!;
    const indent = indentOf(text);
    if (DECLARED.test(name))
      this.#blocks.push({ kind: 'heading', level: 7 + indent, title: `\`${argument.trim()}\``, line });
    else if (SPOKEN.test(name)) {
      const isDated = /^(?:versionchanged|deprecated)$/.test(name);
      this.#blocks.push({ kind: 'label', indent, lines: [{ text: isDated ? name + argument : name, line }] });
      if (argument && !isDated) this.#prose({ text: ' '.repeat(indent + 3) + argument.trim(), line });
    } else {
      this.#while((next) => /^\s+:[\w-]+:/.test(next.text));
      const content = this.#deeperThan(indent);
      if (SHOWN.test(name)) this.#code(content, indent, argument.trim());
    }
  }

  #table({ text, line }: Line): boolean {
    const rule = this.#textAt(0).trim();
    const isRuled = TABLE_RULE.test(rule) && (text.includes('|') ? /[|+]/.test(rule) : /= +=/.test(rule));
    if (!isRuled && !/^\s*\|.*\|$/.test(text)) return false;
    const rows = this.#while(
      (next) => !next.fence && (text.includes('|') ? /\||^\s*\+[-=]/.test(next.text) : !!next.text),
    );
    const header = isRuled ? tight(text) : '';
    for (const row of isRuled ? rows : [{ text, line }, ...rows]) {
      if (TABLE_RULE.test(row.text.trim())) continue;
      this.#blocks.push({
        kind: 'row',
        header,
        indent: indentOf(text),
        lines: [{ text: row.text.trim(), line: row.line }],
      });
    }
    return true;
  }

  #heading({ text, line }: Line): boolean {
    const atx = ATX.exec(text.trim());
    const under = this.#textAt(0).trim();
    const isUnderlined =
      RULE.test(under) && !/^[*_]{3}$| /.test(under) && !MARKER.test(text.trim()) && !text.endsWith('.');
    if (!atx && !isUnderlined) return false;
    const title = atx ? atx[2]!.replace(/ #{1,6}$/, '') : text.trim();
    const style = under.charAt(0) + (RULE.test(this.#textAt(-2)) && this.#textAt(-2) === under ? 'over' : '');
    if (!atx && !this.#styles.includes(style)) this.#styles.push(style);
    const level = atx?.[1]!.length ?? Math.max(this.#styles.indexOf(style) + 1, style === '-' ? 2 : 1);
    this.#listing = !atx && LISTING.test(title) ? { indent: indentOf(text), isNumpy: true } : undefined;
    this.#blocks.push({ kind: 'heading', level, title, line });
    return true;
  }

  #prose({ text: raw, line }: Line): void {
    const indent = indentOf(raw);
    const text = raw.trim();
    const listing = this.#listing;
    if (opensSection(text)) {
      this.#listing = LISTING.test(text) ? { indent: indent + 1, isNumpy: false } : undefined;
      this.#blocks.push({ kind: 'label', indent, lines: [{ text, line }] });
    } else if (listing?.isNumpy && indent === listing.indent && isTerm(text, indentOf(this.#textAt(0)) > indent)) {
      this.#blocks.push({ kind: 'label', indent, lines: [{ text, line }] });
    } else {
      const marker = MARKER.exec(text)?.[0];
      const name = listing && !listing.isNumpy ? entryName(text) : undefined;
      const isItem = marker !== undefined || opensField(text);
      const more =
        TRAIT.test(text) && text.endsWith('`') ? [] : this.#while((next) => this.#continues(next, indent, isItem));
      const lines = [{ text: text.slice(marker?.length), line }, ...more].filter((row) => row.text);
      if (lines.length === 0) return;
      this.#blocks.push(
        name ? { kind: 'entry', name, indent, lines } : { kind: isItem ? 'item' : 'paragraph', indent, lines },
      );
    }
  }

  #continues({ text: raw, fence }: CleanLine, indent: number, isItem: boolean): boolean {
    const text = raw.trim();
    if (fence || !text || opensField(text) || opensSection(text) || TRAIT.test(text) || ownId(text)) return false;
    if ([ATX, RULE, TABLE_RULE, ADDRESS, DIRECTIVE, /^>>>|^\|.*\|$/].some((opening) => opening.test(text)))
      return false;
    // A wrapped sentence may bring a number with a full stop to the start of a line.
    if (MARKER.test(text) && (isItem || /^(?:\D|1\D)/.test(text))) return false;
    if (text.includes('|') && TABLE_RULE.test(this.#textAt(1).trim())) return false;
    const depth = indentOf(raw) - indent;
    if (this.#listing) return depth > 0 || (depth === 0 && entryName(text) === undefined);
    return !(depth >= 2 && !isItem && this.#textAt(-1).endsWith(':'));
  }
}

function opensSection(text: string): boolean {
  return text.endsWith(':') && /^\p{Lu}/u.test(text) && (LISTING.test(text) || SECTION.test(text));
}

/** As `size : int, optional` or `ValueError`. */
function isTerm(text: string, isDescribed: boolean): boolean {
  return !MARKER.test(text) && (isDescribed || /^[\w*, ]{1,80} : |^\w+$/.test(text));
}

/** A table's row, less the padding that an edit to another row would change. */
export function tight(row: string): string {
  return row.trim().replaceAll(/(`[^`]{0,200}`)|\s+/g, (_, code?: string) => code ?? ' ');
}
