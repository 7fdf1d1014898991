"""Running tasks: in parallel, in workers that can be killed, and through the cache."""

# Workers fill the cores already, and a threaded sum may round differently from one machine to the next.
ONE_THREAD = dict.fromkeys(
    ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
