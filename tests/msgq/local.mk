check_PROGRAMS += tests/msgq/analysis.test
TESTS += tests/msgq/analysis.test
