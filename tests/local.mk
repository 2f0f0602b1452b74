TEST_EXTENSIONS = .test
TEST_LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/build-aux/tap-driver.sh
AM_TEST_LOG_FLAGS = --tap --keep-going

include tests/harness/local.mk
include tests/tree/local.mk
