finding_tests = \
	tests/finding/assert.test \
	tests/finding/ledger.test \
	tests/finding/outliers.test \
	tests/finding/ranking.test \
	tests/finding/relabel.test
check_PROGRAMS += $(finding_tests)
TESTS += $(finding_tests)
tests_finding_relabel_test_SOURCES = tests/finding/relabel.c tests/launch/jobs.c tests/launch/jobs.h
tests_finding_relabel_test_LDADD = $(harness_libs)
tests_finding_assert_test_LDADD = $(harness_libs)
tests_finding_outliers_test_LDADD = $(harness_libs)
