import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import type { Interpreter } from '../../src/core/python.ts';
import { packagesOf } from '../e2e/project.ts';
import { folder } from '../project/folder.ts';
import { type Case, filesOf, proves, spanOf } from './purity.ts';

const path = join(packagesOf('python-plain'), 'bin/python');
const suites = { dir: '', python: { path } as Interpreter };
const call = { imports: [{ from: 'm', name: 'f', local: 'f' }] };

const RM = "os.remove('x')";
const LIBRARY = `import os\ndef ok(x=0): return x + 1\ndef rm(x=0): ${RM}\n`;
const CLASSES = `${LIBRARY}class Ok: pass\nclass Rm:\n def m(self): rm()\n`;
const F = '\ndef f(x): return x';

const CASES: Case[] = [
  ['a neighbour', `${LIBRARY}def f(x): §()`, 'ok', 'rm'],
  ['a dead branch', `${LIBRARY}def f(x):\n if False: §`, 'pass', RM],
  ['a built-in', 'def f(x): return §(x)', 'sorted', 'open'],
  ['exec', 'def f(x): return §(x)', 'ValueError', 'exec'],
  ['__import__', 'def f(x): return §(x)', 'len', '__import__'],
  ['a built-in that is bound later', 'g = §\ndef §(x): pass\nf = g', ['max', 'max'], ['open', 'open']],
  ['an unknown name', 'def f(x): return §', 'x', 'y'],
  ['a local that hides an import', 'import os\ndef f(§): return os.x', 'os', 'a'],
  ['a comprehension', 'import os\ndef f(x): return [os.x for os in §]', 'x', 'os.y'],
  ['a global declaration', 'import os\ndef f(x):\n §\n os = os.x', 'pass', 'global os'],
  ['a class variable', 'class f:\n § = 1\n y = §', ['a', 'a'], ['open', 'open']],
  ['an annotation', 'from pathlib import Path\ndef f(x: Path) -> Path: return §', 'x', 'Path(x)'],
  ['a call in an annotation', `${LIBRARY}def g(x: §()): pass${F}`, 'ok', 'rm'],
  ['a standard module', 'import § as lib\ndef f(x): return lib.copy(x)', 'copy', 'shutil'],
  ['a member of a module', 'import os.path\ndef f(x): return os.path.§(x)', 'basename', 'os.remove'],
  ['a module in a module', 'import json\ndef f(x): return json.§(x)', 'dumps', 'codecs.open'],
  ['a module as a value', 'import math\ndef f(x): return math§', '.pi', ''],
  ['a lookup by name', 'import operator\nf = operator.§', 'itemgetter', 'attrgetter'],
  ['a package', 'import requests\ndef f(x): return §', 'x', 'requests.get(x)'],
  ['an import in a function', 'def f(x):\n from § import floor\n floor(x)', 'math', 'shutil'],
  ['what a function loads', { 'm.py': 'def f(x):\n import a', 'a.py': `${LIBRARY}§()` }, 'ok', 'rm'],
  ['a star of a standard module', 'from math import *\nfrom os import *\ndef f(x): §(x)', 'sqrt', 'remove'],
  ['a star of a package', 'from § import *\ndef f(x): sum(x)', 'math', 'fabric'],
  ['a dunder', 'def f(x): return x.__class__.§', '__name__', '__subclasses__()'],
  ['a frame', 'def f(x): return x.§', 'frame', 'gi_frame'],
  ['getattr', 'def f(x): return getattr(x, §)', "'size'", 'x'],
  ['getattr of a dunder', "def f(x): return getattr(x, '§')", '__len__', '__self__'],
  ['a method', `${LIBRARY}class f:\n def a(self): super().__init__()\n def b(self): §()`, 'ok', 'rm'],
  ['a base', `${CLASSES}class Other(Rm): pass\nclass f(§): pass`, 'Ok', 'Rm'],
  ['a base that runs code', `${LIBRARY}class A:\n def §(cls): rm()\nclass B(A): pass${F}`, 'm', '__init_subclass__'],
  ['a metaclass', `${CLASSES}class B(§Rm): pass${F}`, '', 'metaclass='],
  [
    'an enumeration',
    `${LIBRARY}import abc, enum\nclass E(§):\n A = 1\n def __init__(s): rm()${F}`,
    'abc.ABC',
    'enum.Enum',
  ],
  ['a class body', `${LIBRARY}class C:\n def g(): rm()\n x = g§${F}`, '', '()'],
  ['a property', `${LIBRARY}class C:\n @§\n def g(s): rm()\n @g.setter\n def g(s, v): rm()${F}`, 'property', 'ok'],
  ['a decorator', `${LIBRARY}import functools\n@§\ndef g(): rm()${F}`, 'functools.lru_cache(1)', 'ok'],
  ['a decorator of its own', `${LIBRARY}@§${F}`, 'ok', 'rm'],
  ['a default', `${LIBRARY}def g(x=rm§): pass${F}`, '', '()'],
  ['a table', `${LIBRARY}A = {'a': rm}\nB = {'a': ok}\ndef f(k): §[k]()`, 'B', 'A'],
  ['a writer', `${LIBRARY}g = h = None\ndef put():\n global §\n g = h = rm\ndef f(x): g()`, 'h', 'g'],
  ['an adder', `${LIBRARY}g = []\nh = []\ndef add(): §.append(rm)\ndef f(x): return g`, 'h', 'g'],
  ['a statement on loading', `${LIBRARY}for n in range(2): §()${F}`, 'ok', 'rm'],
  ['a connection', "import sqlite3\ndb = sqlite3.connect('x')\ndef f(x): return §", 'x', 'db.execute(x)'],
  ['a write on loading', `import sqlite3\ndb = sqlite3.connect('x')\n§${F}`, '', "db.execute('DROP')"],
  ['a path', `from pathlib import Path\nP = Path(__file__).resolve().parent§${F}`, " / 'data'", '.rmdir()'],
  ['an import for types', `import typing\nif §:\n open('x')${F}`, 'typing.TYPE_CHECKING', 'typing.Any'],
  ['either import', 'try:\n from § import floor as f\nexcept ImportError:\n f = int', 'math', 'fast'],
  ['a compiled extension', { 'm/__init__.py': `from .§ import ok as f${F}`, 'm/a.py': LIBRARY }, 'a', 'compiled'],
  [
    "a module's __getattr__",
    { 'm.py': `from a import §${F}`, 'a.py': `${LIBRARY}def __getattr__(name): rm()` },
    'ok',
    'lazy',
  ],
  ['an import', { 'm.py': 'from a import § as f', 'src/a.py': LIBRARY }, 'ok', 'rm'],
  ['a module of the project', { 'm.py': 'import p.a\ndef f(x): p.a.§()', 'p/a.py': LIBRARY }, 'ok', 'rm'],
  ['a relative import', { 'm/__init__.py': 'from . import a\nf = a.§', 'm/a.py': LIBRARY }, 'ok', 'rm'],
  ['a star', { 'm/__init__.py': 'from .a import *\ndef f(x): §()', 'm/a.py': LIBRARY }, 'ok', 'rm'],
  [
    'the package around a module',
    { 'm.py': 'from p.a import ok as f', 'p/a.py': LIBRARY, 'p/__init__.py': `${LIBRARY}§()` },
    'ok',
    'rm',
  ],
  [
    'a file named like a standard module',
    { 'm.py': 'from math import floor as f', 'math.py': 'floor = §' },
    'int',
    'open',
  ],
  ['a file that does not parse', { 'm.py': `import a${F}`, 'a.py': '(1§' }, ')', ''],
];

describe.skipIf(!existsSync(path))('in Python', () => {
  test.for(CASES)('%s', async ([, files, pure, impure]) => {
    const [silent, firing] = [filesOf(files, pure, 'm.py'), filesOf(files, impure, 'm.py')];
    expect([await proves(silent, [call], { suites }), await proves(firing, [call], { suites })]).toEqual([
      [true],
      [false],
    ]);
  });

  test('the text of a call counts too', async () => {
    const imports = [{ from: 'a', name: '*', local: 'a' }];
    const calls = [
      { setup: ['x = {1}'], expression: 'await a.ok(x)' },
      { setup: ['a.rm()'], expression: 'a.ok(1)' },
      { expression: "a.ok(lambda: open('x'))" },
      { expression: 'a.os.getpid()' },
      { expression: 'a.ok(' },
    ];
    const answers = await proves(
      folder({ 'a.py': LIBRARY }),
      calls.map((one) => ({ ...one, imports })),
      { suites },
    );
    expect(answers).toEqual([true, false, false, false, false]);
  });

  test('the branch for running as a program counts only if a mutant could turn it on', async () => {
    const text = `# 😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀\n${LIBRARY}f = ok\nif __name__ == "__main__": rm()`;
    const withMutant = (code: string): Promise<boolean[]> =>
      proves(folder({ 'm.py': text }), [call], { suites, mutants: [{ file: 'm.py', span: spanOf(text, code) }] });
    expect([await withMutant('x + 1'), await withMutant('"__main__"')]).toEqual([[true], [false]]);
  });
});
