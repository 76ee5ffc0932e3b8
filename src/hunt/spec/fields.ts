/** The lines that open something of their own: JSDoc tags, docstring fields and sections, and a spec's own numbers. */

const TAG = /^@(\w+)(?=\s|$)/;
const SPHINX = /^:(\w+)(?: ([^:]{1,100}))?:(?=\s|$)/;
const ENTRY = /^(\*{0,2}[\w.]{1,60})(?: ?\([^:]{1,120}\)|\[[^:]{1,120}\])?:(?=\s|$)/;
const PARAMETER = /^(?:param|parameter|arg|argument|key|keyword|kwarg|prop|property|ivar|var)$/;
const RESULT = /^(?:returns?|yields?)$/;
const BOOKKEEPING =
  /^(?:alias|alpha|api|async|author|beta|callback|category|class|constructor|copyright|data(?:First|Last)|experimental|export|extends|func|function|group|implements|inheritdoc|internal|kind|lazy|license|member[oO]f|meta|method|module|name|namespace|overload|override|private|public|[rv]?type|see|signature|since|static|template|todo|typedef|typeParam|version|__\w+)$/;
const OWN_ID =
  /^(?:\*\*|__|[[(`])?(R\d{1,6})(?:[.:)\]]{1,2}(?:\*\*|__)?|(?:\*\*|__|`)[.:]?| ?[-–—]|(?=\s+[\p{Lu}`(])|$)(?:\s+(?:[-–—] )?|$)/u;

/** The sections of Google and NumPy docstrings that list names. */
export const LISTING =
  /^(?:(?:keyword |other )?(?:args|arguments|parameters|params)|kwargs|attributes|raises|throws|warns|returns?|yields?):?$/i;
export const SECTION = /^(?:examples?|notes?|warnings?|usage|see also|todo|references):$/i;
/** As in "Type: `string`" and "**Default:** 3". */
export const TRAIT = /^[*_]{0,2}(type|default|defaults? value|values|minimum|maximum|required)[*_]{0,2}:/i;

export interface Field {
  /** What its sentences are about: "parameter `n`". */
  subject?: string;
  /** It has a name or a type at most, which the façade shows. */
  isSilent: boolean;
}

export function opensField(text: string): boolean {
  return TAG.test(text) || SPHINX.test(text);
}

export function entryName(text: string): string | undefined {
  return ENTRY.exec(text)?.[1];
}

export function fieldOf(text: string): Field | undefined {
  const found = TAG.exec(text) ?? SPHINX.exec(text);
  if (!found) return undefined;
  const [opening, tag = '', argument] = found;
  const rest = afterType(text.slice(opening.length).trim());
  if (BOOKKEEPING.test(tag)) return { isSilent: true };
  if (RESULT.test(tag)) return { subject: 'the result', isSilent: rest === '' };
  if (!PARAMETER.test(tag))
    return { subject: opening, isSilent: rest === '' && !/^@(?:throws|default)\S* \S|^:raise/.test(text) };
  const name = argument?.split(' ').at(-1) ?? /^\[?([^\s=\]]*)/.exec(rest)![1];
  return { subject: `parameter \`${name}\``, isSilent: argument ? rest === '' : !/[\s=]/.test(rest) };
}

function afterType(text: string): string {
  if (!text.startsWith('{') || text.startsWith('{@')) return text;
  let depth = 0;
  for (let at = 0; at < text.length; at++) {
    if (text[at] === '{') depth++;
    else if (text[at] === '}' && --depth === 0) return text.slice(at + 1).trim();
  }
  return text;
}

/** For a text that opens with `R3.`, `**R3**`, `[R3]` or the like. */
export function ownId(text: string): { id: string; rest: string } | undefined {
  const found = OWN_ID.exec(text);
  return found ? { id: `R${Number(found[1]!.slice(1))}`, rest: text.slice(found[0].length) } : undefined;
}
