/** Stands in front of a built-in function without changing how it looks. */

const { apply } = Reflect;

type Callable = (...args: unknown[]) => unknown;

/** Gets the arguments, which it may change, and a function that makes the real call. */
type Around = (args: unknown[], call: () => unknown, self: unknown) => unknown;

/** Does nothing where the function is missing. */
export function wrap(owner: object, name: string, around: Around): void {
  const holder = owner as Record<string, unknown>;
  const original = holder[name];
  if (typeof original !== 'function') return;
  holder[name] = new Proxy(original as Callable, {
    apply: (target, self, args: unknown[]) => around(args, () => apply(target, self, args), self),
  });
}

/** Calls `notice` before each call. */
export function observe(owner: object, name: string, notice: (args: unknown[]) => void): void {
  wrap(owner, name, (args, call) => {
    notice(args);
    return call();
  });
}
