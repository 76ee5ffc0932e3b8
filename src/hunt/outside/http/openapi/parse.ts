/** Parses JSON or YAML into plain values, and remembers the line of every key. */

import * as yaml from 'yaml';
import { isRecord } from '../../../../project/json.ts';

export type Mapping = Record<string, unknown>;

/** For each object and list, the file that holds it and the lines of its keys. */
export type Places = WeakMap<object, { file: string; lines: Map<string, number> }>;

/** With every alias written out. */
const MOST_VALUES = 2_000_000;
const JSON_TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\],\n]/g;

/** Throws an error that says what is wrong, as a phrase. */
export function parse(raw: string, file: string, places: Places): unknown {
  const text = raw.replace(/^\uFEFF/, '').replaceAll(/\r\n?/g, '\n');
  if (/^\s*[{[]/.test(text)) {
    try {
      return fromJson(text, file, places);
    } catch (error) {
      // YAML may open with a brace too.
      if (!/\.ya?ml$/i.test(file)) throw new Error(jsonFault(error as Error, text), { cause: error });
    }
  }
  return fromYaml(text, file, places);
}

/** The YAML parser reads JSON too, but is many times slower. */
function fromJson(text: string, file: string, places: Places): unknown {
  const root: unknown = JSON.parse(text);
  const open: { value: unknown; lines: Map<string, number>; key: string | number | undefined }[] = [];
  let line = 1;
  for (const [token] of text.matchAll(JSON_TOKEN)) {
    const top = open.at(-1);
    if (token === '\n') line++;
    else if (token === '}' || token === ']') open.pop();
    else if (token === ',') top!.key = typeof top!.key === 'number' ? top!.key + 1 : undefined;
    else if (token === '{' || token === '[') {
      const value = top ? (top.value as Mapping | undefined)?.[top.key!] : root;
      const lines = new Map<string, number>();
      if (typeof value === 'object' && value !== null) places.set(value, { file, lines });
      open.push({ value, lines, key: token === '[' ? 0 : undefined });
    } else if (top && top.key === undefined) {
      top.key = token.includes('\\') ? (JSON.parse(token) as string) : token.slice(1, -1);
      top.lines.set(top.key, line);
    }
  }
  return root;
}

/** The parser's own words may quote the text. */
function jsonFault({ message }: Error, text: string): string {
  const position = /at position (\d+)/.exec(message)?.[1];
  return `it is not valid JSON${position ? `, on line ${text.slice(0, Number(position)).split('\n').length}` : ''}`;
}

/** The library's own limit on aliases refuses honest documents that use one anchor often, so values are counted here. */
function fromYaml(text: string, file: string, places: Places): unknown {
  const lineCounter = new yaml.LineCounter();
  const { contents, errors } = yaml.parseDocument(text, { lineCounter, uniqueKeys: false, prettyErrors: false });
  const lineAt = (offset: number): number => lineCounter.linePos(offset).line;
  if (errors[0]) throw new Error(`it is not valid YAML, on line ${lineAt(errors[0].pos[0])}: ${errors[0].message}`);

  const anchors = new Map<string, { value: unknown; size: number }>();
  let count = 0;
  const valueOf = (node: yaml.ParsedNode | null): unknown => {
    if (yaml.isAlias(node)) {
      const anchored = anchors.get(node.source);
      if (!anchored) throw new Error(`the alias on line ${lineAt(node.range[0])} has no anchor that ends before it`);
      count += anchored.size;
      if (count > MOST_VALUES) throw new Error(`its aliases expand to more than ${MOST_VALUES} values`);
      return anchored.value;
    }
    const before = count++;
    const value = yaml.isMap(node) ? mappingOf(node) : yaml.isSeq(node) ? node.items.map(valueOf) : node?.value;
    if (node?.anchor) anchors.set(node.anchor, { value, size: count - before });
    return value;
  };
  const mappingOf = ({ items }: yaml.YAMLMap.Parsed): Mapping => {
    const lines = new Map<string, number>();
    const entries = new Map<string, unknown>();
    for (const item of items) {
      const key = valueOf(item.key);
      const value = valueOf(item.value);
      if (key === '<<') {
        for (const merged of [value].flat().filter(isRecord)) {
          for (const name of Object.keys(merged).filter((one) => !entries.has(one))) {
            entries.set(name, merged[name]);
            lines.set(name, places.get(merged)!.lines.get(name)!);
          }
        }
      } else if (typeof key === 'string' || typeof key === 'number' || typeof key === 'boolean') {
        entries.set(String(key), value);
        // The text of a block starts below its key.
        const isBlock = yaml.isScalar(item.value) && item.value.type?.startsWith('BLOCK') === true;
        lines.set(String(key), lineAt(item.key.range[0]) + Number(isBlock));
      }
    }
    const mapping = Object.fromEntries(entries);
    places.set(mapping, { file, lines });
    return mapping;
  };
  return valueOf(contents);
}
