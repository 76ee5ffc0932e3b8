import { expect, test } from 'vitest';
import { withRuntime } from './python-runtime.ts';

test("a function's attributes are shown, but not the workings of a context manager", (context) => {
  const script = `import contextlib, json
from _testbite.probe.views import views_of
def opened(): yield
opened.size = 1
print(json.dumps([views_of(one, ("/none/",), True, True) for one in (opened, contextlib.contextmanager(opened)())]))`;
  expect(withRuntime(context, script)).toEqual([['{}.size', '{}.__name__'], ['type({}).__name__']]);
});
