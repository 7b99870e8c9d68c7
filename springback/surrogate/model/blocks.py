"""Long tables are predicted in blocks, which stay in the cache and share the cores."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from os import cpu_count

from threadpoolctl import threadpool_limits

BLOCK_ROWS = 4096


def for_each_block(rows: int, work: Callable[[slice], None]) -> None:
    blocks = [slice(start, start + BLOCK_ROWS) for start in range(0, rows, BLOCK_ROWS)]
    if len(blocks) < 8:
        list(map(work, blocks))
    else:
        with threadpool_limits(1), ThreadPoolExecutor(min(cpu_count() or 1, 8)) as pool:
            list(pool.map(work, blocks))
