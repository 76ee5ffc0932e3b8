/** The scripts of a Vue or Svelte component. */

import type { Source, Span } from '../../../core/source.ts';
import { componentKind } from '../files.ts';
import type { ComponentKind } from '../files.ts';
import { svelteBlocks } from './svelte-blocks.ts';
import type { Block } from './tags.ts';
import { vueBlocks } from './vue-blocks.ts';

/** The span is that of the code between the tags. */
export interface Script extends Span {
  /** Whether it runs once as the file loads, or for each instance of the component. */
  runsFor: 'module' | 'instance';
  /** As written, or `''`. */
  lang: string;
}

export interface Component {
  kind: ComponentKind;
  /** In source order, without those that have a `src` or are in another language. */
  scripts: Script[];
  /** Set when no code of testbite's can run as the file loads. It then has no `scripts`. */
  isSealed: boolean;
}

/** `undefined` for a file that is all code. */
export function componentOf({ file, text }: Source): Component | undefined {
  const kind = componentKind(file);
  if (!kind) return undefined;
  const blocks = kind === 'vue' ? vueBlocks(text) : svelteBlocks(text);
  const runsFor = ({ tag: { attributes } }: Block): Script['runsFor'] => {
    if (kind === 'vue') return attributes.has('setup') || attributes.has('vapor') ? 'instance' : 'module';
    return attributes.has('module') || attributes.get('context') === 'module' ? 'module' : 'instance';
  };
  const isSealed = blocks.some((block) => !isReadable(block) && (kind === 'vue' || runsFor(block) === 'module'));
  const scripts = (isSealed ? [] : blocks.filter(isReadable)).map((block): Script => ({
    start: block.start,
    end: block.end,
    runsFor: runsFor(block),
    lang: langOf(block),
  }));
  return { kind, scripts, isSealed };
}

export function scriptFor({ scripts }: Component, runsFor: Script['runsFor']): Script | undefined {
  return scripts.find((script) => script.runsFor === runsFor);
}

function isReadable(block: Block): boolean {
  return !block.tag.attributes.has('src') && /^(?:[jt]sx?|(?:java|type)script|)$/.test(langOf(block));
}

function langOf({ tag }: Block): string {
  return tag.attributes.get('lang') ?? '';
}
