/** The public interface of Python packages. */

import { expect, test } from 'vitest';
import { folder } from '../project/folder.ts';
import { lines, namesOf, staticIn } from './listing.ts';

const def = (...names: string[]): string => lines(...names.map((name) => `def ${name}(): return 1`));

test('follows __all__, the underscore convention and re-exports', async () => {
  const { claims } = await staticIn(
    folder({
      'pyproject.toml': '',
      'src/shop/__init__.py': lines(
        'from ._impl import lifted, inner as renamed, imported',
        'from ._star import *',
        'from shop._deep.more import far',
        'from . import _listed',
        'from ._listed import *',
        '__all__ = ["lifted", "renamed"]',
        '__all__ += ["starred", "_chosen"]',
        '__all__.append("far")',
        '__all__.extend(_listed.__all__)',
        def('_chosen', 'unlisted'),
      ),
      'src/shop/_impl.py': def('lifted', 'inner', 'imported', 'borrowed', 'opened'),
      'src/shop/_star.py': def('starred', 'passed_over'),
      'src/shop/_listed.py': `__all__ = ("one",)\n${def('one', 'two')}`,
      'src/shop/_deep/more.py': def('far', 'near'),
      'src/shop/__main__.py': def('main'),
      'src/shop/plain.py': `from ._impl import borrowed\nimport os\n${def('shown', '_hidden')}`,
      'src/shop/sub/__init__.py': 'from .._impl import opened\nfrom .. import *\n',
      'examples/demo.py': def('demo'),
    }),
  );
  expect(claims.map(({ file, name }) => `${file.slice('src/shop/'.length)} ${name}`)).toEqual([
    '__init__.py _chosen',
    '_deep/more.py far',
    '_impl.py lifted',
    '_impl.py renamed',
    '_impl.py opened',
    '_listed.py one',
    '_star.py starred',
    'plain.py shown',
  ]);
});

test('an __all__ that is computed hides nothing', async () => {
  expect(await namesOf({ 'a.py': `${def('a', '_b')}__all__ = [n for n in dir()]\n` })).toEqual(['a']);
});

test('takes the public members of a class, and those that it inherits from a private one', async () => {
  const { claims, alreadyEmpty } = await staticIn(
    folder({
      'cart.py': lines(
        'class _Base:',
        '    def inherited(self): return 1',
        '    def replaced(self): return 1',
        'class _Left(_Base): pass',
        'class _Right(_Base):',
        '    def replaced(self): return 2',
        'class Cart(_Left, _Right, Generic[T]):',
        '    limit = _Helper',
        '    def __init__(self): self.a = 1',
        '    @property',
        '    def total(self): return 1',
        '    @total.setter',
        '    def total(self, to): self.a = to',
        '    @overload',
        '    def add(self, a: int): ...',
        '    def add(self, a): return a',
        '    __iadd__ = add',
        '    @staticmethod',
        '    def of(): return 1',
        '    def __len__(self): return 1',
        '    def _a(self): return 1',
        '    def __b(self): return 1',
        '    @abstractmethod',
        '    def owed(self): return 1',
        '    def later(self): raise NotImplementedError()',
        '    def hook(self):',
        '        """Does nothing."""',
        '        return None',
        'class Priced(Protocol):',
        '    def price(self) -> int: ...',
        'class Failure(Exception): pass',
        'double = lambda n: n * 2',
        'def _slow(): return 1',
        'fast = functools.cache(_slow)',
        'DOUBLED = list(map(lambda n: n * 2, [1]))',
        'if TYPE_CHECKING:',
        '    def typed(): return 1',
        'else:',
        '    def real(): return 1',
        'class _Helper:',
        '    def assist(self): return 1',
      ),
    }),
  );
  expect(claims.map(({ line, name }) => `${line} ${name}`)).toEqual([
    '2 Cart.inherited',
    '6 Cart.replaced',
    '9 Cart.__init__',
    '11 Cart.total',
    '13 Cart.total (setter)',
    '16 Cart.add',
    '19 Cart.of',
    '20 Cart.__len__',
    '32 double',
    '33 fast',
    '39 real',
  ]);
  expect(alreadyEmpty.map(({ name }) => name)).toEqual(['Cart.hook']);
});

test('a test names a symbol as an identifier or a member, and in no other way', async () => {
  const names = await namesOf(
    {
      'shop.py': lines(
        def('imported', 'member', 'longer', 'commented', 'quoted', 'variable'),
        'class Cart:',
        '    def __len__(self): return 1',
        '    def clear(self): return 1',
        '    def imported(self): return 1',
      ),
      'test_shop.py': lines(
        'from shop import imported as other',
        'def test_longer(variable):  # commented',
        '    """quoted"""',
        '    shop.member(variable, longer_still, "quoted")',
        '    getattr(shop.Cart(), "clear")',
      ),
    },
    ({ named }) => named,
  );
  expect(names).toEqual(['imported', 'member', 'Cart.__len__', 'Cart.clear']);
});

test('in a large package, only the modules that can lead to the scope are read', async () => {
  const others = Array.from({ length: 310 }, (_, n): [string, string] => [`shop/other${n}.py`, 'def broken(']);
  const project = folder({
    ...Object.fromEntries(others),
    'shop/_core.py': def('lifted', 'left'),
    'shop/_middle.py': 'from ._core import *\n',
    'shop/api.py': 'from ._middle import lifted as lifted\n',
  });
  const { claims, notes } = await staticIn(project, { paths: ['shop/_core.py'] });
  expect([claims.map(({ name }) => name), notes]).toEqual([['lifted'], []]);
});
