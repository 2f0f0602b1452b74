dnl What hosting an MPI's message-queue debug library takes. Sets $library_summary.

AC_ARG_WITH([libdwarf],
    [AS_HELP_STRING([--without-libdwarf], [do not read MPI's message-queue debug library])],
    [], [with_libdwarf=check])
library_summary="no (needs libdwarf)"
have_libdwarf=no
AS_IF([test "$with_libdwarf" != no],
    dnl The dated versions have no pkg-config file.
    [PKG_CHECK_MODULES([DWARF], [libdwarf >= 0.3], [have_libdwarf=yes],
        [AC_CHECK_HEADERS([libdwarf/libdwarf.h],
            [AC_CHECK_LIB([dwarf], [dwarf_init_b], [have_libdwarf=yes DWARF_LIBS=-ldwarf])])])])
AS_CASE([$with_libdwarf,$have_libdwarf],
    [yes,no], [AC_MSG_ERROR([libdwarf was not found; install it, or drop --with-libdwarf])],
    [*,yes], [library_summary="yes, where the MPI has debug information"])

have_open_mpi_types=no
AS_IF([test $have_libdwarf = yes && test -n "$PROBE_OPENMPI_FLAGS"], [
    AC_MSG_CHECKING([for Open MPI's internal headers])
    library_include=`echo "$PROBE_OPENMPI_FLAGS" | sed 's/ -D.*//'`
    OPEN_MPI_TYPES_FLAGS="$library_include $library_include/openmpi -g \
-fno-eliminate-unused-debug-types -shared -fPIC"
    AS_IF([$CC $OPEN_MPI_TYPES_FLAGS -o conftest.so "$srcdir/msgq/library/open_mpi_types.c" \
               2>&AS_MESSAGE_LOG_FD],
        [have_open_mpi_types=yes library_summary="yes, with types for a stripped Open MPI"
         AC_DEFINE([HAVE_OPEN_MPI_TYPES], [1], [A stripped Open MPI has its queues read.])])
    rm -f conftest.so
    AC_MSG_RESULT([$have_open_mpi_types])])

AC_SUBST([OPEN_MPI_TYPES_FLAGS])
AM_CONDITIONAL([HAVE_LIBDWARF], [test $have_libdwarf = yes])
AM_CONDITIONAL([HAVE_OPEN_MPI_TYPES], [test $have_open_mpi_types = yes])
