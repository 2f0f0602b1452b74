check_PROGRAMS += tests/check/audit.test
TESTS += tests/check/audit.test

check_PROGRAMS += tests/check/findings.test
TESTS += tests/check/findings.test
tests_check_findings_test_SOURCES = tests/check/findings.c tests/check/reports.c tests/check/reports.h
tests_check_findings_test_LDADD = $(harness_libs)

check_PROGRAMS += tests/check/unattended.test
TESTS += tests/check/unattended.test
tests_check_unattended_test_SOURCES = \
	tests/check/unattended.c tests/check/reports.c tests/check/reports.h
tests_check_unattended_test_LDADD = $(harness_libs)
