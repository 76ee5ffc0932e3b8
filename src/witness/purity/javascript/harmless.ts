/** The built-ins and standard modules of JavaScript that pure code may name. Time and chance are no effects. */

function within(owner: string, names: string): string[] {
  return names.split(/\s+/).map((name) => `${owner}.${name}`);
}

const GLOBALS = `undefined NaN Infinity Object Array String Number Boolean BigInt Symbol Math JSON Date RegExp Intl
  Map Set WeakMap WeakSet WeakRef Promise Proxy Reflect Iterator isNaN isFinite parseInt parseFloat structuredClone
  Error TypeError RangeError SyntaxError ReferenceError EvalError URIError AggregateError DOMException
  encodeURI encodeURIComponent decodeURI decodeURIComponent escape unescape atob btoa URL URLSearchParams
  ArrayBuffer DataView Int8Array Uint8Array Uint8ClampedArray Int16Array Uint16Array Int32Array Uint32Array
  Float32Array Float64Array BigInt64Array BigUint64Array Buffer TextEncoder TextDecoder AbortController AbortSignal
  Event EventTarget queueMicrotask setTimeout clearTimeout setImmediate clearImmediate performance.now __dirname __filename
  console.log console.info console.warn console.error console.debug console.assert crypto.randomUUID crypto.getRandomValues`;
const PROCESS = 'env platform arch version versions cwd nextTick hrtime';

export const HARMLESS = new Set([
  ...['globalThis', 'globalThis.globalThis'].flatMap((owner) => within(owner, GLOBALS)),
  ...['process', 'globalThis.process'].flatMap((owner) => within(owner, PROCESS)),
  ...'path path/posix path/win32 url querystring assert assert/strict events buffer string_decoder'.split(' '),
  ...within('util', 'format inspect isDeepStrictEqual types inherits promisify TextEncoder TextDecoder'),
  ...within('crypto', 'createHash createHmac timingSafeEqual randomBytes randomInt randomUUID'),
  'os.EOL',
]);

export const PASSIVE = new Set([
  'util.promisify',
  ...within('net', 'connect createConnection Socket'),
  'sqlite.DatabaseSync',
  'better-sqlite3',
  ...within('pg', 'Pool Client'),
]);
