/** What one job knows to be secret, and the redaction of its texts. */

import type { Span } from '../core/source.ts';
import { addressSecrets } from './addresses.ts';
import { mapTexts } from './data.ts';
import { KnownValues } from './known.ts';
import { masked } from '../core/mask.ts';
import { isSecretUnder, suspicionOf } from './names.ts';
import { privateKeySecrets } from './private-keys.ts';
import { scan } from './scan.ts';

/** No rule reads across it. */
const BORDER = '\0\n\0';
/** A mask can turn the text beside it into a secret's context. That is rare, and twice is rarer. */
const MOST_PASSES = 4;

/**
 * Many a secret is known only by its context, `password = '…'`, and then travels without it, in a failure or a
 * mutant. So a job gets one of these from `secretsOf(project)` in src/project/secrets.ts, which has read the project,
 * and passes every text through it. It holds nothing but what it was taught, and goes when the job drops it.
 */
export class Secrets {
  readonly #known = new KnownValues();

  /** It starts out with the secrets among these variables. */
  constructor(variables: NodeJS.ProcessEnv = process.env) {
    for (const [name, value = ''] of Object.entries(variables)) {
      const suspicion = suspicionOf(name);
      const inner = [...addressSecrets(value), ...privateKeySecrets(value)];
      addTo(this.#known, value, inner);
      if (inner.length === 0 && suspicion && isSecretUnder(name, suspicion, value)) this.#known.add(value);
    }
  }

  /** Takes note of the secrets in a file, so as to mask them in any other text. */
  learn(text: string, file?: string): this {
    addTo(this.#known, text, scan(text, file));
    return this;
  }

  /** Takes note of a value that the user has called a secret. */
  add(value: string): void {
    this.#known.add(value);
  }

  /**
   * The same text with each secret masked. Every line and column keeps its place, and code still parses. `file` tells
   * what kind of text it is. It learns nothing, so the order of calls does not matter.
   */
  redact(text: string, file?: string): string {
    for (let pass = 0; pass < MOST_PASSES; pass++) {
      const found = scan(text, file);
      const own = addTo(new KnownValues(), text, found);
      const next = masked(text, [...found, ...own.findIn(text), ...this.#known.findIn(text)]);
      if (next === text) break;
      text = next;
    }
    return text;
  }

  holdsSecret(text: string): boolean {
    return this.redact(text) !== text;
  }

  /**
   * Redacts every text in a result, before it is rendered or stored. The argument is left as it is. Keys stay, and so
   * do the values of `id`, `hash`, `fingerprint`, `file`, `path`, and of keys that end in `Id`, `Hash` or `File`.
   */
  redactData<T>(data: T): T {
    const texts = new Set<string>();
    mapTexts(data, (text) => (texts.add(text), text));
    // As one text, since a scan has a fixed cost, and a secret that one part gives away is then known in all.
    const whole = [...texts].join(BORDER);
    const redacted = this.redact(whole);
    if (redacted === whole) return data;
    const changed = new Map<string, string>();
    let at = 0;
    for (const text of texts) {
      changed.set(text, redacted.slice(at, at + text.length));
      at += text.length + BORDER.length;
    }
    return mapTexts(data, (text) => changed.get(text)!);
  }
}

function addTo(known: KnownValues, text: string, spans: Span[]): KnownValues {
  for (const { start, end } of spans) known.add(text.slice(start, end));
  return known;
}
