/** Marker text, planted wherever code or a private member can stand, reaches no field of a façade. */

import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Facade } from '../../src/hunt/target.ts';
import { folder } from '../project/folder.ts';
import { facadesIn } from './facades.ts';

/** `HIDDEN` must not come through. Each `kept…` word must, and `$` makes a snippet's names its own. */
interface Language {
  file: string;
  statements: string[];
  members: string[];
  classOf: (members: string[]) => string;
  /** Code that may stand wherever an expression can. */
  expressions: string[];
}

const typeScript: Language = {
  file: 'unit.ts',
  statements: [
    '/** keptDoc$ */\nexport function f$(keptParameter$: number): string {\n  // HIDDEN\n  /** HIDDEN */\n  return CODE;\n}',
    'export const f$ = async <KeptGeneric$>(a: KeptGeneric$) => (keptCurried$: number) => CODE;',
    'export const f$ = memoize(function HIDDEN(keptWrapped$: string) { return CODE; }, CODE);',
    'const HIDDEN$ = (keptInner$: string) => CODE;\nexport const f$ = wrap(HIDDEN$);',
    "export function f$(a = CODE, { keptKey$ = CODE, [CODE]: b } = {}, [c = CODE] = [], d = 'keptDefault$') {}",
    'export function f$(/* HIDDEN */ a: /* HIDDEN */ KeptType$ /* HIDDEN */ | null, // HIDDEN\n) /* HIDDEN */ {}',
    'export function f$(keptOverload$: 1): 1;\nexport function f$(HIDDEN: any): any { return CODE; }',
    '// export function old() {\n//   return HIDDEN;\n// }\nexport function f$(keptAfterCode$) {}',
    '/* const old = HIDDEN(1); */\nexport function f$(keptAfterBlock$) {}',
    '/** function old() { return HIDDEN; } */\nexport function f$(keptAfterDoc$) {}',
    '/** HIDDEN */\n// function old() {\n// }\nexport function f$(keptAfterOrphan$) {}',
    'run(); // HIDDEN\nexport function f$(keptAfterTrailing$) {}',
    '// keptLineDoc$ of one sentence.\nexport function f$() {}',
    'export const C$ = CODE;\nexport function f$(a: typeof C$) {}',
    'export const keptObject$ = { keptMethod$() { return CODE; }, _HIDDEN() {}, value: CODE, ...CODE, [CODE]: 1 };',
    "enum E$ { A = 'keptValue$', B = CODE, _HIDDEN = 1 }\nexport function f$(a: E$) {}",
    'interface I$ {\n  /** keptField$ */\n  a: { _HIDDEN: 1; keptNested$: 2 }; // HIDDEN\n  /** @internal */\n  HIDDEN: 1;\n}\nexport function f$(a: I$) {}',
    'class B$ { keptInherited$() { CODE; } protected HIDDEN() {} }\nexport class D$ extends mixin(B$, CODE) {}',
    '/** @internal */\nexport function HIDDEN$() {}',
    'function HIDDEN$() {}\nexport function _HIDDEN$() {}',
    'export function P$() { this.a = CODE; }\nP$.prototype.keptPrototype$ = function () { CODE; };\nP$.prototype._HIDDEN = () => 1;\nP$.table = CODE;',
    'export namespace N$ {\n  const HIDDEN = 1;\n  export function keptInNamespace$() { CODE; }\n}',
    'export function f$(keptBeforeTest$) {}\nif (import.meta.vitest) { function HIDDEN() {} }',
    'var Old$ = (function () {\n  function Old$(keptCompiled$) { CODE; }\n  function HIDDEN() {}\n  return Old$;\n})();\nexport { Old$ };',
    '@sealed(CODE)\nexport class KeptDecorated$ { run() {} }',
  ],
  members: [
    '/** keptMemberDoc$ */\nkeptMethod$(a = CODE) { return CODE; }',
    '// HIDDEN\nstatic async *keptStatic$() { yield CODE; }',
    'get keptGetter$() { return CODE; }\nset keptGetter$(value) { CODE; }',
    'keptField$ = CODE;\nstatic keptShared$ = CODE;\nreadonly keptTyped$: number = CODE;',
    "keptState$ = 'HIDDEN';",
    'keptArrow$ = (a: number) => CODE;',
    'accessor keptAccessor$ = CODE;',
    '/** HIDDEN */\n#HIDDEN$ = 1;\n#HIDDENMethod$() {}',
    '/** HIDDEN */\nprivate HIDDEN$(a: 1): void;\nprivate HIDDEN$(a) {}\nprotected static HIDDENField$ = 1;',
    "_HIDDEN$() {}\n'_HIDDEN quoted$'() {}\n[HIDDEN$]() {}\n[CODE]() {}",
    '/** @internal */\n// eslint-disable-next-line\n@logged\nHIDDEN$() {}',
    '/** @private */\n// A note.\nHIDDEN$ = 1;',
    'static { CODE; }',
    '@retry(CODE, 3)\nkeptDecorated$(@inject(CODE) a) {}',
  ],
  classOf: (members) => `export class Holder {\nconstructor(a = 1) { HIDDEN(); }\n${members.join('\n')}\n}`,
  expressions: [
    'HIDDEN()',
    "compute('HIDDEN')",
    "new Map([['HIDDEN', 1]])",
    '`a${HIDDEN}`',
    "(a ? 'HIDDEN' : 2)",
    "[1, () => 'HIDDEN']",
    "(() => 'HIDDEN')()",
    '(HIDDEN + 1)',
    '/HIDDEN/.test(a)',
    'tag`HIDDEN`',
  ],
};

const python: Language = {
  file: 'unit.py',
  statements: [
    'def f$(keptParameter$: int) -> str:\n    """keptDoc$"""\n    # HIDDEN\n    "HIDDEN"\n    return CODE',
    'async def f$(a=CODE, /, b: int = CODE, *, c="keptDefault$", d=lambda: HIDDEN): return CODE',
    'def f$(  # HIDDEN\n    a: "KeptType$",  # HIDDEN\n):  # HIDDEN\n    def HIDDEN():\n        """HIDDEN"""',
    '@retry(CODE, on=CODE, name="keptArgument$")\n@_HIDDEN\ndef f$(): pass',
    '# def old():\n#     return HIDDEN\ndef f$(keptAfterCode$): pass',
    '# total = HIDDEN(1)\ndef f$(keptAfterStatement$):\n    pass\n    # HIDDEN in prose\ndef g$(): pass',
    '# return compute(a,\n#                HIDDEN)\ndef f$(keptAfterLongStatement$): pass',
    '# total: int = HIDDEN(1)\ndef f$(keptAfterAnnotated$): pass',
    '# Invariant: keptFormula$ = 1\n# It holds (as a rule,\n# at least).\ndef f$(): pass',
    '# keptLineDoc$ of one sentence.\ndef f$(): pass',
    'f$ = lambda keptLambda$=CODE: CODE',
    'def _HIDDEN$(keptWrapped$):\n    return CODE\nf$ = cache(_HIDDEN$)',
    '@overload\ndef f$(keptOverload$: int) -> int: ...\ndef f$(HIDDEN):\n    return CODE',
    'def f$(a: Annotated[KeptAnnotated$, CODE], b: CODE): pass',
    'TABLE$ = CODE\nLimit$: int = CODE\nSECRET$ = "HIDDEN"\nPicked$ = TABLE$["HIDDEN"]\ndef f$(a: Picked$): pass',
    '@dataclass\nclass D$:\n    keptField$: int = field(default_factory=lambda: HIDDEN)\n    b: int = CODE\n    _HIDDEN: int = 0\ndef f$(a: D$): pass',
    'class E$(Enum):\n    A = "keptValue$"\n    B = CODE\ndef f$(a: E$): pass',
    'class _B$:\n    def keptInherited$(self): return CODE\n    def _HIDDEN(self): pass\nclass D$(_B$, CODE): pass',
    'def f$(keptBeforeMain$):\n    f"HIDDEN {a}"\nif __name__ == "__main__":\n    def HIDDEN(): pass',
  ],
  members: [
    'def keptMethod$(self, a=CODE):\n    """keptMemberDoc$"""\n    return CODE',
    '# HIDDEN\n@staticmethod\ndef keptStatic$(): return CODE',
    '@property\ndef keptGetter$(self): return CODE\n@keptGetter$.setter\ndef keptGetter$(self, value): CODE',
    'keptField$ = CODE\nkeptTyped$: int = CODE',
    'def _HIDDEN$(self):\n    """HIDDEN"""\ndef __HIDDEN$(self): pass\n_HIDDENField$ = 1',
    'class _HIDDEN$:\n    def HIDDEN(self): pass',
    'keptProperty$ = property(lambda self: HIDDEN)',
    '_parts$ = ("HIDDEN",)\nkeptJoined$ = ",".join(_parts$)',
    'for HIDDEN in CODE: pass',
    '__slots__ = ("_HIDDEN",)',
  ],
  classOf: (members) =>
    `class Holder:\n${['def __init__(self):\n    self._a = HIDDEN', ...members].join('\n').replaceAll(/^/gm, '    ')}`,
  expressions: [
    'HIDDEN()',
    'compute("HIDDEN")',
    'f"{HIDDEN}"',
    '("HIDDEN" if a else 2)',
    '[1, lambda: "HIDDEN"]',
    '{a: "HIDDEN" for a in b}',
    '(HIDDEN + 1)',
    '"HIDDEN".lower()',
  ],
};

/** Of all that the file exports. */
async function faultsOf(
  { file, classOf }: Language,
  statements: string[],
  members: string[],
  codes: string[],
  end = '\n',
): Promise<{ leaked: string[]; lost: string[] }> {
  let count = 0;
  const own = (snippet: string): string =>
    snippet.replaceAll(/\$(?!\{)/g, String(count++)).replaceAll('CODE', () => codes[count++ % codes.length]!);
  const text = [...statements.map(own), classOf(members.map(own))].join('\n\n').replaceAll('\n', end);
  const facades = await facadesIn(folder({ [file]: text }), { paths: [file] });
  const everything = (facade: Facade): string =>
    JSON.stringify([facade, facade.importFrom('test/a', { isCommonJs: false, sample: '' })]);
  const shown = facades.map((facade) => facade.text).join('\n');
  return {
    leaked:
      facades
        .map(everything)
        .join('\n')
        .match(/.{0,60}HIDDEN.{0,20}/g) ?? [],
    lost: text.match(/[kK]ept[A-Z]\w+|Holder/g)!.filter((word) => !shown.includes(word)),
  };
}

for (const language of [typeScript, python]) {
  const { file, statements, members, expressions } = language;

  test.each(expressions)(`${file}: every place hides %s, and keeps its signature and docs`, async (code) => {
    expect(await faultsOf(language, statements, members, [code])).toEqual({ leaked: [], lost: [] });
  });

  test(`${file}: so does any mix and order of them, with either line ending`, async () => {
    const some = (all: string[]): fc.Arbitrary<string[]> => fc.shuffledSubarray(all, { minLength: 1, maxLength: 6 });
    const mixes = fc.asyncProperty(
      some(statements),
      some(members),
      some(expressions),
      fc.constantFrom('\n', '\r\n'),
      async (...mix) => {
        expect(await faultsOf(language, ...mix)).toEqual({ leaked: [], lost: [] });
      },
    );
    await fc.assert(mixes, { seed: 8, numRuns: language === python ? 10 : 40 });
  });
}
