check_PROGRAMS += tests/mi/record.test
TESTS += tests/mi/record.test
