AC_INIT([rankdbg], [0.2.1])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_SRCDIR([common/rank_set.c])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects -Wall -Wno-portability])
AM_SILENT_RULES([yes])
AM_MAINTAINER_MODE([enable])

AC_PROG_CC
AM_PROG_AR
AC_PROG_RANLIB
AC_PROG_AWK
AC_REQUIRE_AUX_FILE([tap-driver.sh])

m4_include([packaging/libraries.m4])
RANKDBG_NEED([GLIB], [glib-2.0 >= 2.56], [libglib2.0-dev])
RANKDBG_NEED([GIO], [gio-2.0 >= 2.56 gio-unix-2.0], [libglib2.0-dev])
# Before 4.3.3, a client with no key could block or crash a CURVE server.
RANKDBG_NEED([ZMQ], [libzmq >= 4.3.3], [libzmq3-dev])
RANKDBG_NEED([ELF], [libelf], [libelf-dev])
RANKDBG_NEED([JANSSON], [jansson >= 2.11], [libjansson-dev])
RANKDBG_NEED([XXHASH], [libxxhash >= 0.8], [libxxhash-dev])
RANKDBG_NEED([EDIT], [libedit], [libedit-dev])
RANKDBG_NEED([CURSES], [ncursesw], [libncurses-dev])
RANKDBG_CHECK_NEEDS

m4_include([probe/mpi.m4])
m4_include([mpir/find/pmix.m4])
m4_include([msgq/library/library.m4])
m4_include([profile/export/otf2.m4])
RANKDBG_RUN_PATH([GLIB GIO ZMQ ELF JANSSON XXHASH EDIT CURSES PMIX DWARF OTF2])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT

cat >config.summary <<EOF

  rankdbg $VERSION
  prefix:      $prefix
  probes for:  ${probe_summary:-no MPI found; only --no-recorder and attach will work}
  PMIx attach: $pmix_summary
  MPI debug library: $library_summary
  OTF2 export: $otf2_summary

EOF
cat config.summary >&AS_MESSAGE_FD
