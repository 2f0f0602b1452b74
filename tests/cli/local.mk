cli_tests = tests/cli/batch.test tests/cli/line_mode.test tests/cli/usage.test
check_PROGRAMS += $(cli_tests)
TESTS += $(cli_tests)
tests_cli_batch_test_CPPFLAGS = $(AM_CPPFLAGS) \
	-DDEMO_SCRIPT='"$(abs_top_srcdir)/examples/demo.rankdbg"'
tests_cli_batch_test_LDADD = $(harness_libs)
tests_cli_line_mode_test_LDADD = $(harness_libs)
tests_cli_usage_test_CPPFLAGS = $(AM_CPPFLAGS) -DMANUAL_PAGE='"$(abs_top_srcdir)/doc/rankdbg.1"'
tests_cli_usage_test_LDADD = $(harness_libs)
