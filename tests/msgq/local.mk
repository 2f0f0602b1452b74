check_PROGRAMS += tests/msgq/analysis.test
TESTS += tests/msgq/analysis.test

check_PROGRAMS += tests/msgq/hangs.test
TESTS += tests/msgq/hangs.test
tests_msgq_hangs_test_CPPFLAGS = $(AM_CPPFLAGS) -DTOP_SOURCE_DIR='"$(abs_top_srcdir)"'
tests_msgq_hangs_test_LDADD = $(harness_libs)

check_PROGRAMS += tests/msgq/unrecorded.test
TESTS += tests/msgq/unrecorded.test
tests_msgq_unrecorded_test_LDADD = $(harness_libs)
