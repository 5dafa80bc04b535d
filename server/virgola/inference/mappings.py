"""Large tables that are mapped from their files, and are resident only while they are read."""

import mmap
from contextlib import suppress
from typing import Any

from numpy.typing import NDArray


def release(*tables: NDArray[Any] | None) -> None:
    """Leave their pages to the system's file cache. Any thread may go on reading them."""
    for table in tables:
        if table is not None and hasattr(mmap, "MADV_DONTNEED"):
            assert isinstance(table.base, mmap.mmap)
            with suppress(OSError):  # Locked memory stays.
                table.base.madvise(mmap.MADV_DONTNEED)
