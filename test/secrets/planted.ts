/** Made-up secrets of many kinds. They are put together at run time, so that no scanner finds one in this repository. */

import { createHash } from 'node:crypto';

const UPPER = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ';
const ALNUM = `${UPPER}${UPPER.toLowerCase()}0123456789`;
const HEX = '0123456789abcdef';

export function chance(seed: string, length: number, alphabet = ALNUM): string {
  const bytes = createHash('shake256', { outputLength: length }).update(seed).digest();
  return Array.from(bytes, (byte) => alphabet[byte % alphabet.length]).join('');
}

export interface Planted {
  kind: string;
  /** A name for it in code. Most say nothing. */
  name: string;
  /** The content of a string literal. */
  text: string;
  /** The part that must not be seen. */
  core: string;
}

export function keyLines(seed: string): string[] {
  const body = [`MII${chance(seed, 61)}`, chance(`${seed} 2`, 64), `${chance(`${seed} 3`, 10)}==`];
  const edge = (word: string): string => `-----${word} RSA ${['PRIVATE', 'KEY'].join(' ')}-----`;
  return [edge('BEGIN'), ...body, edge('END')];
}

/** Each seed gives other values. */
export function planted(seed: string): Planted[] {
  const all: Planted[] = [];
  const add = (kind: string, before: string, core: string, after = '', name = `item${all.length}`): void =>
    void all.push({ kind, name, text: before + core + after, core });
  const token = (kind: string, prefix: string[], length: number, alphabet?: string): void =>
    add(kind, prefix.join(''), chance(seed + kind, length, alphabet));
  const word = (kind: string): string =>
    `hunt${chance(seed + kind, 3, '23456789')}${chance(kind + seed, 4, 'aeiklmnor')}`;

  token('AWS key id', ['AK', 'IA'], 16, `${UPPER}234567`);
  token('GitHub token', ['gh', 'p_'], 36);
  token('GitHub fine-grained token', ['github', '_pat_'], 82);
  token('GitLab token', ['gl', 'pat-'], 20);
  token('Slack token', ['xo', 'xb-', '2048-'], 24);
  token('Slack webhook', ['https://hooks.', 'slack.com/services/', 'T01/B02/'], 24);
  token('Stripe key', ['sk', '_live_'], 24);
  token('OpenAI key', ['sk', '-proj-'], 48);
  token('Anthropic key', ['sk', '-ant-', 'api03-'], 95);
  token('Google key', ['AI', 'za'], 35);
  token('npm token', ['np', 'm_'], 36);
  token('PyPI token', ['py', 'pi-'], 60);
  token('Hugging Face token', ['h', 'f_'], 34, UPPER.toLowerCase());
  token('Twilio key', ['S', 'K'], 32, HEX);
  token('Databricks token', ['da', 'pi'], 32, HEX);
  token('Figma token', ['fi', 'gd_'], 40, UPPER.toLowerCase());
  token('Telegram token', ['5820194736', ':AA'], 33);
  token('SendGrid key', ['S', 'G.', chance(seed, 22), '.'], 43);
  token('JWT', ['ey', 'J', chance(seed, 17), '.ey', 'J', chance(`${seed}.`, 30), '.'], 43);
  token('base64 literal', [], 40);
  add('generated password', '', `${chance(`${seed}#`, 8)}k2#9x!${chance(`${seed}!`, 10)}`);
  token('hex literal', [], 48, HEX);
  const [begin, first, ...rest] = keyLines(seed);
  add('private key', `${begin}\\n`, first!, `\\n${rest.join('\\n')}`);
  add('PostgreSQL address', 'postgres://app:', word('pg'), '@db.internal/shop');
  add('MongoDB address', 'mongodb+srv://app:', word('mongo'), '@cluster.internal');
  add('Redis address', 'redis://:', word('redis'), '@cache:6379');
  add('connection string', 'Server=db;User Id=sa;Password=', word('ado'), ';Encrypt=true');
  add('key in a query', 'https://api.internal/v1?api_key=', word('query'), '&page=2');
  add('bearer header', 'Authorization: Bearer ', word('bearer'));
  add('basic header', 'Authorization: Basic ', Buffer.from(`app:${word('basic')}`).toString('base64'));
  add('password', '', word('password'), '', `${seed}_password`);
  add('passphrase', '', `maple ${chance(seed, 6, 'aeiklmnor')} otter quartz`, '', `${seed}_passphrase`);
  add('client secret', '', `${word('client')}!`, '', `${seed}_client_secret`);
  return all;
}

/** The kinds of which a text shows eight characters in a row. */
export function leaksIn(text: string, secrets: Planted[]): string[] {
  const isShown = (core: string): boolean =>
    Array.from(core.slice(7), (_, at) => core.slice(at, at + 8)).some((part) => text.includes(part));
  return secrets.filter(({ core }) => isShown(core)).map(({ kind }) => kind);
}
