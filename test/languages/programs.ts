/** Programs that a careless switch would change. Each part runs alone, so that one that throws hides no other. */

import type { Source } from '../../src/core/source.ts';

const ATTEMPT = 'function attempt(part) { try { see(part()); } catch (error) { see(error); } }';

function program(name: string, text: string, file = 'a.js'): Source & { name: string } {
  return { name, file, text: `${text}\n${ATTEMPT}` };
}

export const PROGRAMS = [
  program(
    'this-binding',
    `const o = { v: 1, m() { return this?.v; }, trim() { return this.m; }, tag() { return this.v; } };
    o.m.trim = () => o.m;
    attempt(() => o['m']());
    attempt(() => (o?.m)());
    attempt(() => (o.m || 0)());
    attempt(() => (0, o.m)());
    attempt(() => o.m.trim()());
    attempt(() => o['tag']\`a\`);
    attempt(() => { const local = 1; return eval('local'); });
    attempt(() => typeof !missing);
    attempt(() => [delete o?.['v'], o.v]);`,
  ),
  program(
    'optional chains',
    `const none = null, o = { s: ' a ', f: () => 1, list: [2, 1] };
    attempt(() => none?.a.b.trim().length);
    attempt(() => none?.[see(1)].c(see(2)));
    attempt(() => (none?.a)?.b);
    attempt(() => o.s?.trim().toUpperCase());
    attempt(() => o.g?.(1) ?? o.f?.());
    attempt(() => o?.list.slice(1)?.[0]);
    attempt(() => o.none?.sort().x);
    attempt(() => none?.trim().length);`,
  ),
  program(
    'function names',
    `const a = (x) => x, b = true ? () => 1 : 0, c = (() => 1), k = 'key';
    let d, e; d = (x) => 1; e ??= () => 1;
    const { f = () => 1 } = {}, g = !function () {};
    const o = { h: () => 1, [k]: () => 1, 'a"b': () => 1, 1: () => 1, ['__proto__']: () => 1 };
    class A { static i = () => 1; static #j = () => 1; static [k] = () => 1; static j = A.#j; static B = class {}; }
    o.l = () => 1;
    see([a, b, c, d, e, f, g, o, A.i, A.j, A.key, A.B]);`,
  ),
  program(
    'hoisting',
    `const v = 'outer';
    attempt(() => { if (false) { var v = 1; } return v; });
    attempt(() => { { function inner() { return 1; } } return typeof inner; });
    attempt(() => { return late(); function late() { return 2; } });
    attempt(() => { switch (2) { case 1: let v = 1; default: return v; } });
    attempt(() => { switch (2) { case 1: function v() {} default: return typeof v; } });
    attempt(() => { for (var i = 0; ; i++) if (i > 1) break; return i; });
    attempt(() => { if (true) { var w = 1; } var w; return w; });
    attempt(function () { 'use strict'; return this === undefined; });
    attempt(function (p = 1) { return arguments.length + p; });`,
  ),
  program(
    'missing semicolons',
    `let a = 1, b = 2
    let c = a
    !(b) && see(1)
    a++
    ;[a].map(see)
    b--
    (see)(b)
    c = a
    ++b
    'x'.trim().length
    const f = () => {}
    [1].map(see)
    if (a) see(a)
    else see(b)
    do b++; while (b < 4) see(b)
    class K { x = 1
      y = !a
      static z = 2 }
    attempt(() => { return !
      a })
    attempt(() => { return ( // why
      a + // because
      b) })
    see([a, b, c, new K])`,
  ),
  program(
    'generators',
    `function* g(n) { const got = (yield n + 1) * 2; try { yield* [got, -(yield)]; } finally { see('end'); } return got; }
    attempt(() => { const it = g(1); return [it.next(), it.next(3), it.next(4), it.return(5)]; });
    attempt(() => { function* all() { let i = 0; while (i < 9) yield i++; } const [x, y] = all(); return x + y; });`,
  ),
  program(
    'async code',
    `async function f(n) { see(n); const got = (await n) + 1; await see(got); return got; }
    async function fail() { throw new TypeError('no'); }
    async function g() { try { return await fail(); } catch { see('caught'); } }
    (async () => { for await (const x of [f(1), g()]) see(x); })();
    f(5).then(async (n) => await see(n * 2));
    see('sync');`,
  ),
  program(
    'labels and loops',
    `attempt(() => { a: b: for (let i = 0; ; i++) { for (const j of [0, 1]) { if (i > 1) break a; if (j) continue b; see(i); } } });
    attempt(() => { block: { see(1); if (true) break block; see(2); } });
    attempt(() => { const list = [1, 2], fs = []; for (let i = 0; i < list.length - 0; i += 1) fs.push(() => i); return fs.map((f) => f()); });
    attempt(() => { let n = 3; do n--; while ((n > 0)); while (n != 2) { n++; } return n; });
    attempt(() => { for (var i = !('a' in {}); i < 2; i++) if (i) see(i); else if (!i) see(0); });
    attempt(() => { for (const k in { a: 1 }) call: see(k); });`,
  ),
  program(
    'switch fall-through',
    `function f(n) {
      switch (n) {
        case 0:
        case 1: see('one');
        default: { see('default'); }
        case 1 + 1: const x = 2; see(x); break;
        case 3: return 'three'
      }
    }
    for (const n of [0, 2, 3, 4]) attempt(() => f(n));`,
  ),
  program(
    'classes',
    `class A { a = 1; #p = 2; static s = [3]; static { see(this.s); }
      constructor(n = 1) { this.n = n + this.#p; see(new.target); }
      get p() { return #p in this && this.#p++; } m() { return this.a; } }
    class B extends (A || Object) { constructor() { see(0); super(1 + 1); see(this); } m() { return super['m']() * 2; } }
    class C extends A { ['k' + 1] = () => this.a - 1; }
    attempt(() => [new A().p, new B().m(), new C().k1()]);
    attempt(() => { let x, y; [x = 1, y = x + 1] = []; ({ ['a']: x = 5 } = { a: y }); return { x, y }; });`,
  ),
  program(
    'templates and patterns',
    `const tag = (parts, ...values) => [parts.raw, values], n = 1;
    attempt(() => \`a\${n + 1}\${\`b\${-n}\`}\`);
    attempt(() => \`a
      b\`.toUpperCase() || 0);
    attempt(() => tag\`a\\n
      \${n * 2}\` && tag\`
      \`);
    attempt(() => 'a\\
      b'.toLowerCase());
    attempt(() => [/^\\/[a/]+$/.test('/a'), 4 / /a+/.lastIndex, new RegExp('\\\\d"+')]);
    attempt(() => [2 ** -n, (-n) ** 2, - -n, n - -n, 1.5.toFixed(), 1n + 2n]);`,
  ),
  program(
    'TypeScript',
    `const base = 1;
    enum E { A = base + 1, B, C = 'c' }
    namespace N { export const a = 1 + E['A']; }
    class A { constructor(public p = 1) { see(this.p); } }
    class B extends A { q = 2; constructor(private r: number) { super(r + 1); see(this.q); } }
    const o = { v: 1, m(): number { return this.v; } } as const, f = ((x: number) => x) satisfies object;
    attempt(() => [E, N, new B(1), f]);
    attempt(() => (o['m'] as () => number)() + o?.m!() + <number>o?.v!);`,
    'a.ts',
  ),
  program(
    'JSX',
    `const h = (...parts) => parts, n = 1;
    attempt(() => n > 0 && <a b="c" d={n + 1} {...{ n }}>
      one  &amp;
        two {/* note */} <b />{' '}
      {[1].map((x) => <i key={x} />)}
    </a>);`,
    'a.jsx',
  ),
];
