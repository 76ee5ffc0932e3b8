/** Takes out of a message what lists code: stack frames, code frames, tracebacks and printed functions. */

/** Of a message in one line, it is where the trial's own additions start. */
const END = String.raw`(?=; thrown in |; at $|$)`;
const LINES = [
  /^\s*File ".*", line \d+.*(?:\n {4,}\S.*)*/gm,
  /^\s*(?:at .*:\d+(?::\d+)?\)?|❯ .*:\d+:\d+|>? *\d* +[|│].*|[~^]+)[ \t]*$/gm,
  // pytest shows a function down to the line that failed.
  /^(?: {4}.*\n|\n)*>  .*/gm,
];
const INLINE = [
  / at (?:async |new )?(?:\S+ \([^()]*:\d+:\d+\)|\S+:\d+:\d+)/g,
  new RegExp(String.raw` (?:> *)?\d+ *[|│] .*?${END}`, 'gm'),
  new RegExp(String.raw`File "[^"]*", line \d+.*?(?=(?:(?<=\\n)|(?<!\\)\b)\w*(?:Error|Exception)\b:|${END})`, 'gm'),
];
/** An arrow before a bare type and a closing quote is a type checker's. */
const FUNCTION = new RegExp(
  String.raw`(?:\bfunction\b[ *]*[\w$]*\([^]*?\) *\{|=>(?! *[\w<>[\] |]+'[ .])|[\w$]\([^()]*\) *\{|\bclass [\w$ ]*\{|\bdef \w+\(|\blambda\b[^:>]*:)[^]*?${END}`,
  'g',
);
/** As `Map(1) { 'a' => 1 }` or `Map{ 'a' => 1 }`, which is a value. */
const COLLECTION = /\b(?:Map|Set|URLSearchParams|Headers) ?(?:\(\d+\) )?\{[^{}()]*(?:\{[^{}()]*\}[^{}()]*)*\}/g;

export function withoutListings(message: string, testFile: string): string {
  const bare = [...LINES, ...INLINE].reduce((left, pattern) => left.replaceAll(pattern, ''), message);
  const plain = bare.replaceAll(COLLECTION, (value) => ' '.repeat(value.length));
  const cuts = [...plain.matchAll(FUNCTION)];
  return cuts
    .reduceRight((left, { index, 0: found }) => {
      const start = /[\w$]*(?:\([^()]*\))? *$/.exec(found.startsWith('=>') ? left.slice(0, index) : '')![0].length;
      return `${left.slice(0, index - start).replace(/(?<!\\)[\w$]+$/, '')}(a function)${left.slice(index + found.length)}`;
    }, bare)
    .replaceAll(/(?<=; thrown in )[^;]+/g, (file) => (file === testFile ? file : 'the code'))
    .replaceAll(/\n\s*\n/g, '\n');
}
