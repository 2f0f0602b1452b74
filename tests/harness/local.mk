# A test that uses the harness says:  tests_FOLDER_NAME_test_LDADD = $(harness_libs)
harness_libs = tests/harness/libharness.a $(LDADD)
program_cache = tests/harness/cache

check_LIBRARIES = tests/harness/libharness.a
tests_harness_libharness_a_SOURCES = \
	tests/harness/browser.c tests/harness/browser.h \
	tests/harness/debugger.c tests/harness/debugger.h \
	tests/harness/expect.c tests/harness/expect.h \
	tests/harness/family.c tests/harness/family.h \
	tests/harness/hosts.c tests/harness/hosts.h tests/harness/hosts_services.c \
	tests/harness/process.c tests/harness/process.h \
	tests/harness/program.c \
	tests/harness/supervisor.c tests/harness/supervisor.h \
	tests/harness/test.c tests/harness/test.h \
	tests/harness/tmux.c tests/harness/tmux.h
tests_harness_libharness_a_CPPFLAGS = $(AM_CPPFLAGS) \
	-DTOP_SOURCE_DIR='"$(abs_top_srcdir)"' -DTOP_BUILD_DIR='"$(abs_top_builddir)"' \
	-DPROGRAM_CACHE_DIR='"$(abs_top_builddir)/$(program_cache)"'
EXTRA_tests_harness_libharness_a_DEPENDENCIES = tests/harness/idle.so tests/harness/connected.so

# Stripped, so that the debugger does not take it for the user's own code.
check_PROGRAMS += tests/harness/idle.so
tests_harness_idle_so_CFLAGS = $(common_cflags) -fPIC
tests_harness_idle_so_LDFLAGS = -shared -s
tests_harness_idle_so_LDADD = -ldl

check_PROGRAMS += tests/harness/connected.so
tests_harness_connected_so_CFLAGS = $(tests_harness_idle_so_CFLAGS)
tests_harness_connected_so_LDFLAGS = $(tests_harness_idle_so_LDFLAGS)
tests_harness_connected_so_LDADD =

check_PROGRAMS += tests/harness/selftest.test
TESTS += tests/harness/selftest.test
tests_harness_selftest_test_LDADD = $(harness_libs)

EXTRA_DIST += tests/harness/host.sh tests/harness/remote-shell.sh tests/programs
CLEANFILES += $(program_cache)/*
