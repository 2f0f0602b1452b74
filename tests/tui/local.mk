tui_tests = tests/tui/screen.test tests/tui/text.test
check_PROGRAMS += $(tui_tests)
TESTS += $(tui_tests)
tests_tui_screen_test_LDADD = $(harness_libs)
tests_tui_text_test_LDADD = $(harness_libs) $(CURSES_LIBS)
