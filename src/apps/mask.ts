/** Finds credentials and sessions in a text, however they are encoded, and writes what stands for them. */

import { literally } from '../core/pattern.ts';
import type { SecretField } from '../project/app.ts';

const SESSION = '<session>';
/** Below this length, a value may be a piece of another word. */
export const SHORTEST_UNBOUNDED = 8;
const NAMED: Record<string, string> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '"': '&quot;',
  ' ': '+',
  '\n': '\\n',
  '\t': '\\t',
};
const STAND_IN = String.raw`\$\{?TESTBITE_\w+|${SESSION}`;
const ELLIPSIS = /(…|\.{3})/;
const BASE64 = /[A-Za-z\d+/]{4,}={0,2}/g;

export class Mask {
  readonly #fields: SecretField[];
  readonly #sessions = new Set<string>();
  #ofFields: RegExp | undefined;

  constructor(fields: SecretField[]) {
    // One value may begin another.
    this.#fields = fields.toSorted((a, b) => b.value.length - a.value.length);
  }

  /** What is short is more likely a setting, such as the cookie `theme=dark`. */
  learn(secret: string): void {
    const isSetting = secret.length < SHORTEST_UNBOUNDED || /^[a-z]{1,15}$/.test(secret);
    if (isSetting || this.#withoutFields(secret) !== secret || secret.includes(SESSION)) return;
    for (const form of [
      secret,
      encodeURIComponent(Buffer.from(secret).toString()),
      JSON.stringify(secret).slice(1, -1),
    ])
      this.#sessions.add(form);
  }

  apply(text: string): string {
    const sessions = [...this.#sessions].filter((one) => text.includes(one)).toSorted((a, b) => b.length - a.length);
    const plain = this.#withoutFields(text).replaceAll(BASE64, (run) => this.#withinBase64(run));
    return this.#withoutStumps(sessions.reduce((left, one) => left.replaceAll(one, SESSION), plain));
  }

  /** Runners, and testbite too, cut a long value short before it gets here. */
  #withoutStumps(text: string): string {
    const parts = text.split(ELLIPSIS);
    if (parts.length === 1) return text;
    const fields = this.#fields.filter(({ isCommon }) => !isCommon);
    const secrets = [
      ...fields.map(({ value, variable }) => ({ value, standIn: `\${${variable}}` })),
      ...Array.from(this.#sessions, (value) => ({ value, standIn: SESSION })),
    ];
    for (const { value, standIn } of secrets) {
      const [head, tail] = [value.slice(0, SHORTEST_UNBOUNDED), value.slice(-SHORTEST_UNBOUNDED)];
      if (!text.includes(head) && !text.includes(tail)) continue;
      for (let at = 1; at < parts.length; at += 2) {
        const [before, after] = [parts[at - 1]!, parts[at + 1]!];
        const [start, end] = [overlapOf(before, value), overlapOf(value, after)];
        if (start > 0) parts[at - 1] = before.slice(0, -start) + standIn;
        if (end > 0) parts[at + 1] = standIn + after.slice(end);
      }
    }
    return parts.join('');
  }

  #withoutFields(text: string): string {
    if (this.#fields.length === 0) return text;
    this.#ofFields ??= new RegExp([STAND_IN, ...this.#fields.map((field) => `(${patternOf(field)})`)].join('|'), 'g');
    return text.replaceAll(this.#ofFields, (found: string, ...rest: unknown[]) => {
      const field = this.#fields.find((_field, at) => rest[at] !== undefined);
      if (!field) return found;
      const next = text[(rest[this.#fields.length] as number) + found.length] ?? '';
      return /\w/.test(next) ? `\${${field.variable}}` : `$${field.variable}`;
    });
  }

  /** As in HTTP's Basic scheme, which encodes `user:password`. */
  #withinBase64(run: string): string {
    if (this.#fields.length === 0) return run;
    const held = Buffer.from(run, 'base64').toString();
    if (/[\p{Cc}\uFFFD]/u.test(held)) return run;
    const last = this.#fields.find(({ value }) => held.endsWith(`:${value}`));
    const shown = this.#withoutFields(last ? `${held.slice(0, -last.value.length)}$${last.variable}` : held);
    // The rest of what it holds may be secret too, or break the text around it.
    const told = /^[\w@.+$:{}-]+$/.test(shown) ? shown : /\$\{?TESTBITE_\w+\}?/.exec(shown)?.[0];
    return shown === held ? run : `base64(${told})`;
  }
}

/** How long an end of `first` is the start of `second`. 0 if that is short, or a word, as in `Enter your password...`. */
function overlapOf(first: string, second: string): number {
  for (let length = Math.min(first.length, second.length); length >= SHORTEST_UNBOUNDED; length--) {
    const shared = second.slice(0, length);
    if (first.endsWith(shared)) return /^[A-Za-z][a-z]{0,14}$/.test(shared) ? 0 : length;
  }
  return 0;
}

function patternOf({ name, value, isCommon }: SecretField): string {
  const spelt = Array.from(value, spellingsOf).join('');
  if (!isCommon && value.length >= SHORTEST_UNBOUNDED) return spelt;
  const whole = String.raw`(?<=^|[^A-Za-z\d]|%[\dA-Fa-f]{2}|\\[nrt])${spelt}(?![A-Za-z\d])`;
  if (!isCommon) return whole;
  const names = [literally(name), 'pass(?:word|wd)?', 'secret', 'token', 'key'].join('|');
  const anyCase = names.replaceAll(/[a-z]/gi, (letter) => `[${letter.toLowerCase()}${letter.toUpperCase()}]`);
  return String.raw`(?<=(?:${anyCase})[\\"']{0,4} ?[:=] ?[\\"']{0,4}|Bearer )${whole}`;
}

/** Each encoder escapes other characters, so each character may be written in any way. */
function spellingsOf(character: string): string {
  if (/[A-Za-z\d]/.test(character)) return character;
  const hex = (number: number, width: number): string => number.toString(16).padStart(width, '0');
  const point = character.codePointAt(0)!;
  const escaped = [
    Array.from(Buffer.from(character), (byte) => `%${hex(byte, 2)}`).join(''),
    character.replaceAll(/[^]/g, (unit) => `\\u${hex(unit.charCodeAt(0), 4)}`),
    `&#x${hex(point, 1)};`,
  ].flatMap((form) => [form, form.replaceAll(/[a-f]/g, (digit) => digit.toUpperCase())]);
  const forms = [...escaped, `&#${point};`, NAMED[character] ?? character].map(literally);
  // A body in JSON that is quoted in JSON has been escaped twice.
  return `(?:${forms.join('|')}|${/["'/\\]/.test(character) ? String.raw`\\{0,3}` : ''}${literally(character)})`;
}
