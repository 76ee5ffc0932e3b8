"""The built-ins and standard modules that pure code may name. Time and chance are no effects."""

import builtins
import importlib
import sys
from types import ModuleType

BUILT_INS = """abs aiter all anext any ascii bin bool bytearray bytes callable chr classmethod complex dict divmod
enumerate filter float format frozenset hasattr hash hex id int isinstance issubclass iter len list map max memoryview
min next object oct ord pow print property range repr reversed round set setattr slice sorted staticmethod str sum
super tuple type zip Ellipsis NotImplemented __name__ __file__ __doc__ __debug__ __class__"""

#: All that these offer, less the modules that they import and the names below.
MODULES = """__future__ abc binascii bisect calendar cmath collections collections.abc copy dataclasses datetime decimal
difflib enum fractions functools hashlib heapq hmac html itertools json keyword math numbers operator random re
statistics string struct textwrap typing unicodedata urllib.parse weakref zlib"""

#: They look up or evaluate what a string names.
EXCEPTED = """attrgetter methodcaller Formatter get_type_hints ForwardRef evaluate_forward_ref make_dataclass main
file_digest"""

MEMBERS = {
    "base64": "b16decode b16encode b32decode b32encode b64decode b64encode urlsafe_b64decode urlsafe_b64encode",
    "contextlib": "contextmanager asynccontextmanager suppress nullcontext",
    "io": "BytesIO StringIO",
    "logging": "getLogger NullHandler DEBUG INFO WARNING ERROR CRITICAL",
    "os": "environ getenv sep linesep pathsep name fspath",
    "os.path": "join split splitext basename dirname normpath abspath isabs sep",
    "pathlib": "PurePath PurePosixPath PureWindowsPath",
    "sys": "version_info platform maxsize float_info byteorder",
    "threading": "Lock RLock",
    "time": "time time_ns monotonic perf_counter strftime gmtime",
    "types": "MappingProxyType SimpleNamespace NoneType",
    "uuid": "UUID uuid4 uuid5",
    "warnings": "warn",
}

PASSIVE = {
    "builtins": "property staticmethod classmethod",
    "abc": "abstractmethod",
    "contextlib": "contextmanager asynccontextmanager",
    "dataclasses": "dataclass",
    "functools": "cache cached_property lru_cache total_ordering wraps",
    "typing": "final overload override runtime_checkable NewType TypeVar",
    "pathlib": "Path",
    "socket": "socket create_connection",
    "sqlite3": "connect",
}


def harmless_names() -> dict[str, list[str]]:
    errors = [
        name for name, value in vars(builtins).items() if isinstance(value, type) and issubclass(value, BaseException)
    ]
    offered = [name for module in MODULES.split() for name in _offered_by(module)]
    return {
        "harmless": [*_dotted({"builtins": " ".join([BUILT_INS, *errors])} | MEMBERS), *offered],
        "passive": _dotted(PASSIVE),
        "builtins": dir(builtins),
        "standard": sorted(sys.stdlib_module_names),
    }


def _dotted(members: dict[str, str]) -> list[str]:
    return [f"{module}.{name}" for module, names in members.items() for name in names.split()]


def _offered_by(name: str) -> list[str]:
    try:
        module = importlib.import_module(name)
    except ImportError:
        return []
    members = set(getattr(module, "__all__", vars(module))) - set(EXCEPTED.split())
    return [
        f"{name}.{member}"
        for member in members
        if not member.startswith("_") and not isinstance(vars(module).get(member), ModuleType)
    ]
