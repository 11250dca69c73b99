"""The array types that the compiled kernels take."""

from collections.abc import Callable
from typing import cast

import numpy as np
from numpy.typing import NDArray

type Ints = NDArray[np.int32]
type Floats = NDArray[np.float64]

# In a kernel `int` leaves an array's element 32 bits wide, and the tuples of a list must agree.
widen = cast(Callable[[int], int], np.int64)
