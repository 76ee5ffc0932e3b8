/** Writes declarations out in the syntax of their language. */

import { type Declaration, type Doc, isPython } from './declaration.ts';

export function linesOf(declaration: Declaration): string[] {
  return isPython(declaration.file) ? pythonLines(declaration) : javaScriptLines(declaration);
}

/** Empty for one that only has a doc comment to show. */
export function signatureOf({ name, before, after, kind, joint, isImplementation }: Declaration): string {
  if (isImplementation || joint || (kind === 'type' && before === '' && after === '')) return '';
  return before + name + after;
}

export function javaScriptLines(declaration: Declaration, end = ';'): string[] {
  const { name, doc, members, joint, before, isWrapped, kind } = declaration;
  if (joint) return (members ?? []).flatMap((one) => javaScriptLines({ ...one, name: name + joint + one.name }));
  const text = doc?.text.replaceAll('*/', '*\\/').split('\n') ?? [];
  const comment =
    text.length < 2
      ? text.map((line) => `/** ${line} */`)
      : ['/**', ...text.map((line) => ` * ${line}`.trimEnd()), ' */'];
  const signature = signatureOf(declaration);
  if (signature === '') return comment;
  const remark = isWrapped && kind === 'function' ? ' // as given to a wrapper' : '';
  if (!members) return [...comment, ...(signature + end + remark).split('\n')];
  const inner = members.flatMap((member) => javaScriptLines(member, before === 'enum ' ? ',' : ';'));
  return [...comment, ...(inner.length === 0 ? [`${signature} {}`] : [`${signature} {`, ...indented(inner, 2), '}'])];
}

export function docstringOf({ text }: Doc): string[] {
  const quote = text.includes('"""') ? "'''" : '"""';
  const tail = /\n|["'\\]$/.test(text) ? '\n' : '';
  return `${text.includes('\\') ? 'r' : ''}${quote}${text}${tail}${quote}`.split('\n');
}

function pythonLines(declaration: Declaration): string[] {
  const { doc, members, after } = declaration;
  const docstring = doc ? docstringOf(doc) : [];
  // The docstring of an overloaded function has no other place to stand.
  const signature = signatureOf({ ...declaration, isImplementation: declaration.isImplementation && !doc });
  if (signature === '') return [];
  if (!after.endsWith(':')) return [...signature.split('\n'), ...docstring];
  const remark = declaration.isWrapped ? ['# as given to a wrapper'] : [];
  const body = [...docstring, ...(members ?? []).flatMap(pythonLines)];
  return [...remark, ...(body.length === 0 ? `${signature} ...` : signature).split('\n'), ...indented(body, 4)];
}

function indented(lines: string[], width: number): string[] {
  return lines.map((line) => line && ' '.repeat(width) + line);
}
