EXTRA_DIST += examples/deadlock.c examples/demo.rankdbg examples/heat.c
