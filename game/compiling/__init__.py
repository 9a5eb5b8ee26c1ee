"""Compiling the kernels ahead of their use, in child processes that fill the cache.

`tasks` says what there is to compile, `compilation` starts the children and follows them, and `child` is what they run.
Nothing depends on their success: a kernel that is missing from the cache is compiled by whatever first calls it.
"""
