"""Numba's compiler, with a cache that many jobs can fill at once.

Kernels that parse text do without an array's `max`, `sum` and `in`. Loading those imports SciPy,
which is a sixth of a cold start.
"""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from numba import njit
from numba.core.caching import FunctionCache
from numba.core.runtime.nrt import rtsys
from numba.cpython import hashing  # noqa: F401  (It defines symbols that cached code may link to.)


class _Cache(FunctionCache):
    """A cache that is safe for concurrent jobs. Numba's own numbers its files, in an index.

    Two jobs can take one number for different types or processors, and later jobs then run the
    wrong code. Here a file is named by all that it depends on, and there is no index.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._files: Any = self._cache_file
        self._cache_file: Any = self

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """Load cached code without Numba's compiler and SciPy, which take half a second."""
        rtsys.initialize(target_context)
        return self._load_overload(sig, target_context)

    def _file(self, key: object) -> str:
        depends = repr((key, self._files._version, self._files._source_stamp))
        return str(
            self._files._data_name(int(hashlib.sha256(depends.encode()).hexdigest()[:15], 16))
        )

    def load(self, key: object) -> Any:
        with suppress(OSError):
            return self._files._load_data(self._file(key))
        return None

    def save(self, key: object, data: object) -> None:
        with suppress(OSError):
            self._files._save_data(self._file(key), data)


def kernel[F: Callable[..., Any]](function: F, **options: Any) -> F:
    compiled: Any = njit(**options)(function)
    # Neither the installation nor the home directory may be writable.
    with suppress(RuntimeError):
        compiled._cache = _Cache(function)
    return compiled  # type: ignore[no-any-return]


def fast_kernel[F: Callable[..., Any]](function: F) -> F:
    """Compile a function with fast maths, for finite numbers in loops that should vectorise."""
    return kernel(function, fastmath=True, error_model="numpy")


def leaf_kernel[F: Callable[..., Any]](function: F) -> F:
    """Compile a function that allocates nothing, and so need not count references to its arrays."""
    return kernel(function, _nrt=False, error_model="numpy")
