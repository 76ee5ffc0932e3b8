/** The ways to write a function that could fool a fast runner, each in both languages and as a model. */

export type Model = (x: number) => number;

/** `$f` is the function's name, and `$g(…)` a formula, which may call other functions. TypeScript gets the commented types. */
export interface Shape {
  javascript: string;
  python: string;
  /** Called when the module loads. What it returns stands for `$f`, state and all. */
  model(g: Model, isPython: boolean): Model;
  /** Only tests call such a function. */
  ending?: 'awaited' | 'thrown';
}

/** What a model returns where the code throws. */
const THROWS = Number.NaN;

export const SHAPES = {
  constant: {
    javascript: `const $fBase = $g(3);
      function $f(x/*: number*/) { return x + $fBase; }`,
    python: `$f_base = $g(3)
      def $f(x):
          return x + $f_base`,
    model(g) {
      const base = g(3);
      return (x) => x + base;
    },
  },
  counter: {
    javascript: `let $fCalls = 0;
      function $f(x/*: number*/) { $fCalls += 1; return $g(x) + $fCalls; }`,
    python: `$f_calls = 0
      def $f(x):
          global $f_calls
          $f_calls += 1
          return $g(x) + $f_calls`,
    model(g) {
      let calls = 0;
      return (x) => g(x) + ++calls;
    },
  },
  memoised: {
    javascript: `const $fKnown = new Map/*<number, number>*/();
      function $f(x/*: number*/) {
        if (!$fKnown.has(x)) $fKnown.set(x, $g(x));
        return $fKnown.get(x)/*!*/;
      }`,
    python: `import functools
      @functools.cache
      def $f(x):
          return $g(x)`,
    model(g) {
      const known = new Map<number, number>();
      return (x) => known.get(x) ?? known.set(x, g(x)).get(x)!;
    },
  },
  firstCallWins: {
    javascript: `let $fFirst/*: number | undefined*/;
      function $f(x/*: number*/) { $fFirst ??= $g(x); return $fFirst + x; }`,
    python: `def $f(x, seen=[]):
          if not seen:
              seen.append($g(x))
          return seen[0] + x`,
    model(g) {
      let first: number | undefined;
      return (x) => (first ??= g(x)) + x;
    },
  },
  tableBuiltAtImport: {
    javascript: `const $fTable/*: number[]*/ = [];
      function $fRegister(x/*: number*/) { $fTable.push($g(x)); }
      for (const x of [1, 4]) $fRegister(x);
      const $f = (x/*: number*/) => $fTable[x % 2];`,
    python: `$f_table = []
      def $f_register(x):
          $f_table.append($g(x))
      for $f_each in (1, 4):
          $f_register($f_each)
      $f = lambda x: $f_table[x % 2]`,
    model(g) {
      const table = [g(1), g(4)];
      return (x) => table[x % 2]!;
    },
  },
  defaultArgument: {
    javascript: `function $f(x/*: number*/, extra = $g(2)) { return x + extra; }`,
    python: `def $f(x, *, extra=$g(2)):
          return x + extra`,
    model(g, isPython) {
      const fixed = isPython ? g(2) : undefined;
      return (x) => x + (fixed ?? g(2));
    },
  },
  fieldsAndGetter: {
    javascript: `class $fBox {
        static base = $g(1);
        #size = 2;
        get next() { return $fBox.base + this.#size++; }
      }
      const $fOne = new $fBox();
      function $f(x/*: number*/) { return $fOne.next - x; }`,
    python: `class $f_Box:
          base = $g(1)
          def __init__(self):
              self.size = 1
          @property
          def next(self):
              self.size += 1
              return self.base + self.size
      $f_one = $f_Box()
      def $f(x):
          return $f_one.next - x`,
    model(g) {
      let next = g(1) + 2;
      return (x) => next++ - x;
    },
  },
  closure: {
    javascript: `function $fMake(total/*: number*/) { return (x/*: number*/) => (total += $g(x)); }
      const $f = $fMake(5);`,
    python: `def $f_make(total):
          def add(x):
              nonlocal total
              total += $g(x)
              return total
          return add
      $f = $f_make(5)`,
    model(g) {
      let total = 5;
      return (x) => (total += g(x));
    },
  },
  pausedGenerator: {
    javascript: `function* $fEach() { for (const x of Array(999).keys()) yield $g(x); }
      const $fRest = $fEach();
      function $f(x/*: number*/) { return $fRest.next().value/*!*/ + x; }`,
    python: `def $f_each():
          for x in range(999):
              yield $g(x)
      $f_rest = $f_each()
      def $f(x):
          return next($f_rest) + x`,
    model(g) {
      let turn = 0;
      return (x) => g(turn++) + x;
    },
  },
  globalState: {
    javascript: `function $f(x/*: number*/) {
        const last = (globalThis/* as any*/).$fLast ?? 0;
        (globalThis/* as any*/).$fLast = x;
        return $g(x) + last;
      }`,
    python: `import os
      def $f(x):
          last = int(os.environ.get("$f_LAST", 0))
          os.environ["$f_LAST"] = str(x)
          return $g(x) + last`,
    model(g) {
      let last = 0;
      return (x) => {
        const result = g(x) + last;
        last = x;
        return result;
      };
    },
  },
  lockFile: {
    javascript: `function $f(x/*: number*/) {
        const lock = '$f.lock' + process.pid;
        fs.mkdirSync(lock);
        try { return $g(x); } finally { fs.rmdirSync(lock); }
      }`,
    python: `import os
      def $f(x):
          os.mkdir("$f.lock")
          try:
              return $g(x)
          finally:
              os.rmdir("$f.lock")`,
    model: (g) => g,
  },
  loop: {
    javascript: `function $f(x/*: number*/) {
        let left = x;
        while (left > 2) left -= 3;
        return $g(left);
      }`,
    python: `def $f(x):
          while x > 2:
              x -= 3
          return $g(x)`,
    model: (g) => (x) => g(x % 3),
  },
  /** Tests may mock its method. */
  service: {
    javascript: `const $fService = { rate(x/*: number*/) { return $g(x); } };
      function $f(x/*: number*/) { return $fService.rate(x); }`,
    python: `class $fService:
          @staticmethod
          def rate(x):
              return $g(x)
      def $f(x):
          return $fService.rate(x)`,
    model: (g) => g,
  },
  guarded: {
    ending: 'thrown',
    javascript: `let $fTries = 0;
      function $f(x/*: number*/) {
        try {
          if (x > 5) throw new RangeError('large');
          return $g(x) + $fTries;
        } finally { $fTries++; }
      }`,
    python: `$f_tries = []
      def $f(x):
          try:
              if x > 5:
                  raise ValueError("large")
              return $g(x) + len($f_tries)
          finally:
              $f_tries.append(x)`,
    model(g) {
      let tries = -1;
      return (x) => {
        tries++;
        return x > 5 ? THROWS : g(x) + tries;
      };
    },
  },
  rejecting: {
    ending: 'awaited',
    javascript: `async function $f(x/*: number*/) {
        await new Promise((resolve) => setImmediate(resolve));
        if (x < 3) throw new RangeError('small');
        return $g(x);
      }`,
    python: `import asyncio
      async def $f(x):
          await asyncio.sleep(0)
          if x < 3:
              raise ValueError("small")
          return $g(x)`,
    model: (g) => (x) => (x < 3 ? THROWS : g(x)),
  },
  /** Only a mutant makes the work fail, and no test waits for it. */
  forgottenWork: {
    ending: 'awaited',
    javascript: `async function $fAudit(x/*: number*/) { if (x < 0) throw new Error('negative'); }
      async function $f(x/*: number*/) { void $fAudit(x); return $g(x); }`,
    python: `import asyncio
      async def $f_audit(x):
          if x < 0:
              raise KeyError(x)
      async def $f(x):
          asyncio.ensure_future($f_audit(x))
          await asyncio.sleep(0)
          return $g(x)`,
    model: (g) => g,
  },
} satisfies Record<string, Shape>;
