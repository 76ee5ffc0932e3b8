/** Knows a test that takes a right away from a file's owner, which does not bind root. */

const SETS_MODE = /chmod|\bmode\s*[:=]/;
/** A mode whose first digit lacks the right to read or to write, as a number or in `chmod`'s own words. */
const DENIES =
  /\b0o?[0-5][0-7]{2}\b|\b0o0\b|[,:=(]\s*0\s*[,)}]|['" ][0-5][0-7]{2}['" ]|\b[ua]-[rwx]|\bS_I(?:READ|RUSR)\s*\)/;

export function restsOnPermissions(text: string): boolean {
  return [...text.matchAll(new RegExp(`(?:${SETS_MODE.source})[^;\\n]*`, 'g'))].some(([call]) => DENIES.test(call));
}
