trace_tests = tests/trace/diff.test tests/trace/recording.test tests/trace/syntax.test \
	tests/trace/tracepoints.test tests/trace/unattended.test
check_PROGRAMS += $(trace_tests)
TESTS += $(trace_tests)
made_up_recordings = tests/trace/made_up.c tests/trace/made_up.h
tests_trace_diff_test_SOURCES = tests/trace/diff.c $(made_up_recordings)
tests_trace_diff_test_CPPFLAGS = $(AM_CPPFLAGS) -DTOP_SOURCE_DIR='"$(abs_top_srcdir)"'
tests_trace_diff_test_LDADD = $(harness_libs)
tests_trace_recording_test_LDADD = $(harness_libs)
tests_trace_syntax_test_LDADD = $(harness_libs)
tests_trace_tracepoints_test_LDADD = $(harness_libs)
tests_trace_unattended_test_LDADD = $(harness_libs)
EXTRA_DIST += tests/trace/format-1.rec
