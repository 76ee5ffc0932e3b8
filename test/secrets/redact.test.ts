import fc from 'fast-check';
import { parseSync } from 'oxc-parser';
import { describe, expect, test } from 'vitest';
import { mayStandFor } from '../../src/core/mask.ts';
import { hasMask, redact, Secrets } from '../../src/secrets/index.ts';
import { chance, keyLines, leaksIn, planted } from './planted.ts';

const ALL = planted('unit');
const WORD = ['hunter', '2xyz'].join('');
const MASK = 'rEdAcTeDrE';
const bare = new Secrets({});

describe('a text by itself', () => {
  test.each(ALL)('loses its $kind, and still parses', (secret) => {
    const code = `const ${secret.name} = '${secret.text}';\nuse(1);`;
    const shown = redact(code, 'a.ts');
    expect(leaksIn(code, [secret])).toEqual([secret.kind]);
    expect(leaksIn(shown, [secret])).toEqual([]);
    expect(shown).toMatch(new RegExp(`^const ${secret.name} = '.{${secret.text.length}}';\nuse\\(1\\);$`));
    expect(parseSync('a.ts', shown).errors).toEqual([]);
    expect(mayStandFor(shown, code)).toBe(true);
  });

  test.each([
    ['a.ts', `const dbPassword: string = "§";`],
    ['a.ts', 'login({ user, password: `§` })'],
    ['a.ts', `if (input.password !== '§') deny();`],
    ['a.ts', `if ('§' === req.body.password) allow();`],
    ['a.ts', `const secret = process.env.SESSION ?? '§';`],
    ['a.ts', `connect(process.env.DB_PASSWORD || '§')`],
    ['a.ts', `headers['x-api-key'] = '§';`],
    ['a.ts', `const token =\n  '§';`],
    ['a.ts', `expect(user.password).toBe('§');`],
    ['a.ts', `client.setPassword('§');`],
    ['a.ts', `const body = "{\\"password\\":\\"§\\"}";`],
    ['a.ts', `// password: §\n// secretlint-disable`],
    ['a.tsx', `<Login password="§" />`],
    ['a.py', `connect(host="db", passwd=b'§')`],
    ['a.py', `SECRET_KEY: Final[str] = """§"""`],
    ['a.py', `os.environ.get("API_TOKEN", "§")`],
    ['a.py', `requests.get(url, auth=("app", "§"))`],
    ['a.py', `smtp.login("app@shop.test", "§")`],
    ['a.py', `PASSWORDS = ['none', '§']`],
    ['a.py', `dsn = "host=db password=§ dbname=shop"`],
    ['a.json', `{"clientSecret": "§", "n": 1}`],
    ['a.yml', `db:\n  password: § # local\n  port: 1`],
    ['.env.local', `export SMTP_PASS=§\r\nPORT=1`],
    ['', `DB_PASSWORD=§ npm test`],
    ['', `mysql --password=§ shop`],
    ['', `llm --api-key § --model m`],
    ['', `curl -u app:§ https://api.internal`],
    ['', `<password>§</password>`],
  ])('masks just the value in %s: %s', (file, form) => {
    expect(bare.redact(form.replace('§', WORD), file)).toBe(form.replace('§', MASK));
  });

  test.each<[string, (lines: string[]) => string]>([
    ['a template', (lines) => `key = \`${lines.join('\r\n')}\`;`],
    ['escapes', (lines) => `key = ${JSON.stringify(JSON.stringify(lines.join('\n')))};`],
    ['joined strings', (lines) => `key = ${lines.map((line) => `'${line}\\n'`).join(' +\n  ')};`],
    ['a list', (lines) => `key = ${JSON.stringify(lines, undefined, 2)};`],
    ['a diff in a comment', (lines) => `/*\n${lines.map((line) => `- ${line}`).join('\n')}\n*/`],
  ])('masks each line of a private key in %s', (_, write) => {
    const lines = keyLines('lines');
    const expected = lines.map((line) => (line.startsWith('-') ? line : ''.padEnd(line.length, 'rEdAcTeD')));
    expect(bare.redact(write(lines))).toBe(write(expected));
  });

  test.each([
    `const ALPHABET = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/';`,
    `const digits = '123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz';`,
    `const passwordPattern = '^(?=.*[a-z])(?=.*[0-9]).{8,}$', secret = /[a-zA-Z0-9_-]{20,}/;`,
    `const id = '9b1deb4d-3b7d-4bad-9bdd-2b0d7b3dcb6d';`,
    `import x from '../node_modules/@scope/pkg/dist/esm5/internal/XMLHttpRequest2.js';`,
    `convertUTF8ToBase64URLString(readUInt32BE, 'WebGL2RenderingContextBase')`,
    `token = "("; token = 'identifier'; if (token === 'T_STRING_LITERAL') key = 'ArrowLeft';`,
    `errors = { password: 'Password must be at least 8 characters' }; password = "Mot de passe"`,
    `const password = form.password, secret = makeSecret(32), apiKey = config.apiKey2;`,
    `connect(password=password, token=self.token1)`,
    `interface A {\n  secret: Uint8Array\n  password: string\n}`,
    `password = 'password'; secret_key = b"secret-key"; API_KEY = 'your-api-key-here'; apiKey = 'STRIPE_API_KEY'`,
    'url = `postgres://${user}:${password}@host`; f"redis://:{password}@host"; "http://localhost:8080/a@b"',
    `log('password: ' + typed + ' was refused by 2 hosts'); kind = isNew ? password : 'unchanged';`,
    `outcomes = { 'asks for a password': 'broken' }`,
    `s='a'+x1*Qz&k2^Jw*p9%Zq+vB7*t+'b'`,
    `help = 'Give the --password option'`,
    `const RESET_PASSWORD = 'auth/reset-password', privateKey = './keys/server1.pem';`,
    `if (key.startsWith('${keyLines('')[0]}')) return parsePrivateKeyFromText(key);`,
    `const sha256 = '${chance('digest', 64, '0123456789abcdef')}';`,
    `class="sk-folding-cube-wrapper-item" d="M11H8V15H7V11H6V10H9V11zM11V10H9V11"`,
  ])('leaves alone: %s', (code) => {
    expect(bare.redact(code, 'a.ts')).toBe(code);
  });
});

describe('a value that was learned', () => {
  const long = ['Tr0ub4dor', 'And3Horses', 'Password'].join('');
  const secrets = new Secrets({
    DEPLOY_TOKEN: 'q7velvet42',
    PWD: '/tmp/x7Kq2pZ/9Ab3dE',
    DB: ['mysql://a', 'p%40ss77word@h'].join(':'),
  }).learn(`password = '${WORD}'; secret = "${long}"; passphrase = 'it\\'s 4 me'; const apiKey = 'sunshine';`);

  test.each([
    [`expected '«${WORD}»' to be ''`],
    [`- «${WORD}»\n+ other`],
    [`expected '«hunter»…' to be`],
    [`Unexpected token 'h', "«hunter»"... is not valid JSON, nor is "a «Tr0u»"...`],
    [`assert '«Tr0u»...«word»' == ''`],
    [`sliced to «0ub4dorAnd»`],
    [`logs in with «q7velvet42» and «p@ss77word»`],
    [`got "«it's 4 me»"`],
    [`got '«sunshine»'`],
    [`checkPassword(sunshine, hunter) in /tmp/x7Kq2pZ/9Ab3dE`],
  ])('is masked as marked: %s', (marked) => {
    const text = marked.replaceAll(/[«»]/g, '');
    const expected = marked.replaceAll(/«(.*?)»/g, (_, value: string) => ''.padEnd(value.length, 'rEdAcTeD'));
    expect(secrets.redact(text)).toBe(expected);
    expect(bare.redact(text)).toBe(text);
  });

  test('is masked all through a result, of which ids and the original stay', () => {
    const mutant = { id: chance('id', 43), replacement: `'${WORD}'` };
    const result = { mutants: [mutant], kills: new Map([[mutant, 1]]), clean: { n: null } };
    const shown = secrets.redactData(result);
    expect(shown.mutants).toEqual([{ id: mutant.id, replacement: `'${MASK}'` }]);
    expect(shown.kills.get(shown.mutants[0]!)).toBe(1);
    expect(shown.clean).toBe(result.clean);
    expect(mutant.replacement).toContain(WORD);
  });
});

test('in a .env file, a random value is a secret under any name', () => {
  const text = `BUCKET=customer-uploads-2024\nHOOK=${chance('hook', 20, '0123456789abcdef')} # ours\n`;
  expect(bare.redact(text, 'app/.env.test')).toBe('BUCKET=customer-uploads-2024\nHOOK=rEdAcTeDrEdAcTeDrEdA # ours\n');
  expect(bare.redact(text, 'notes.txt')).toBe(text);
});

test('a mask is known from any five of its letters, and the plain word is none', () => {
  const mask = bare.redact(`'${chance('mask', 30)}'`).slice(1, -1);
  for (let at = 0; at + 5 <= mask.length; at++) expect(hasMask(`x${mask.slice(at, at + 5)}`)).toBe(true);
  expect(hasMask(`[REDACTED] redacted isRedacted *** █`)).toBe(false);
});

test('redaction keeps lines and columns, and a second one changes nothing', () => {
  const marks = ['\n', '\r\n', ' ', "'", '"', '\\', '…', 'é😀', 'password = ', 'token: ', '=', WORD, ...keyLines('p')];
  const part = fc.oneof(fc.constantFrom(...marks), fc.constantFrom(...ALL.map(({ text }) => text)), fc.string());
  const property = fc.property(fc.array(part), fc.constantFrom('a.ts', '.env'), (parts, file) => {
    const text = parts.join('');
    const shown = bare.redact(text, file);
    expect(shown.replaceAll(/[^\r\n]/g, '.')).toBe(text.replaceAll(/[^\r\n]/g, '.'));
    expect(bare.redact(shown, file)).toBe(shown);
  });
  fc.assert(property, { seed: 7, numRuns: 400 });
});

/** In quadratic time, any of these would outlast the test's limit. */
test.each(['a1', 'password=', 'key="', 'xoxb-1-', 'eyJ1', '://a:', ' ', `${keyLines('')[0]} `, '...'])(
  'comes to an end on a long row of %j',
  (piece) => {
    const text = `password${''.padEnd(200_000, piece)}`;
    expect(bare.redact(text)).toHaveLength(text.length);
  },
);
