"""Running tasks: in parallel, in workers that can be killed, and through the cache."""
