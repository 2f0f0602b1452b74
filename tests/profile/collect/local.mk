measure_test_sources = tests/profile/collect/runs.c tests/profile/collect/runs.h tests/profile/reports.c

check_PROGRAMS += tests/profile/collect/endings.test
TESTS += tests/profile/collect/endings.test
tests_profile_collect_endings_test_SOURCES = tests/profile/collect/endings.c $(measure_test_sources)
tests_profile_collect_endings_test_LDADD = $(harness_libs)

check_PROGRAMS += tests/profile/collect/figures.test
TESTS += tests/profile/collect/figures.test
tests_profile_collect_figures_test_SOURCES = tests/profile/collect/figures.c $(measure_test_sources)
tests_profile_collect_figures_test_LDADD = $(harness_libs)

check_PROGRAMS += tests/profile/collect/nodes.test
TESTS += tests/profile/collect/nodes.test
tests_profile_collect_nodes_test_SOURCES = tests/profile/collect/nodes.c $(measure_test_sources)
tests_profile_collect_nodes_test_LDADD = $(harness_libs)

check_PROGRAMS += tests/profile/collect/surroundings.test
TESTS += tests/profile/collect/surroundings.test
tests_profile_collect_surroundings_test_SOURCES = tests/profile/collect/surroundings.c $(measure_test_sources)
tests_profile_collect_surroundings_test_LDADD = $(harness_libs)
