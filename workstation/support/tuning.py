"""Settings of the interpreter and its libraries, for the processes that are Crease's own."""

import gc
import os

_LARGE_BLOCK_BYTES = 31 << 20  # glibc heeds none above 32 MB


def tune_process() -> None:
    # Batches already fill the cores with whole images. BLAS reads this when NumPy is imported.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(20_000)  # at the usual 700, collections take a tenth of the imports' time
    # Once glibc has freed a block this large, it keeps smaller ones for reuse. Until then it hands the
    # memory of large arrays back to the system, and each new one is faulted in page by page.
    bytes(_LARGE_BLOCK_BYTES)
