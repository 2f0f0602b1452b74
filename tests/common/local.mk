check_PROGRAMS += tests/common/merging.test
TESTS += tests/common/merging.test
