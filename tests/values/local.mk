values_tests = tests/values/compare.test tests/values/languages.test tests/values/numbers.test
check_PROGRAMS += $(values_tests)
TESTS += $(values_tests)
tests_values_compare_test_LDADD = $(harness_libs)
tests_values_languages_test_LDADD = $(harness_libs)
