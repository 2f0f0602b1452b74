dnl Finds the MPIs to build a probe for, and names them in $probe_summary.

AC_ARG_WITH([mpicc],
    [AS_HELP_STRING([--with-mpicc=LIST],
        [MPI compiler wrappers to build a probe for, separated by commas
         (default: those of mpicc.mpich, mpicc.openmpi and mpicc that exist)])],
    [], [with_mpicc=yes])
AS_CASE([$with_mpicc],
    [yes], [probe_wrappers="mpicc.mpich mpicc.openmpi mpicc"],
    [no], [probe_wrappers=],
    [probe_wrappers=`echo "$with_mpicc" | tr , ' '`])

dnl The probe is compiled with $CC and is not linked to MPI, so all it needs is mpi.h. The first
dnl wrapper of each ABI wins.
cat >conftest-mpi.c <<'EOF'
#include <mpi.h>
#if defined(OPEN_MPI)
probe_for openmpi MPI_VERSION
#elif defined(MPICH_VERSION) && !defined(MPI_ABI_VERSION)
probe_for mpich MPI_VERSION
#endif
EOF
probe_summary=
for probe_wrapper in $probe_wrappers; do
    AC_MSG_CHECKING([which MPI $probe_wrapper compiles for])
    $probe_wrapper -E conftest-mpi.c >conftest-mpi.i 2>&AS_MESSAGE_LOG_FD
    probe_abi=`sed -n 's/^probe_for \(@<:@a-z@:>@*\).*/\1/p' conftest-mpi.i`
    probe_version=`sed -n '/^probe_for/,$p' conftest-mpi.i | grep -v '^@%:@' | tr -cd 0-9`
    probe_include=`sed -n 's|^@%:@ 1 "\(.*\)/mpi\.h".*|\1|p' conftest-mpi.i | sed 1q`
    AC_MSG_RESULT([${probe_abi:-none}])
    probe_flags="-isystem $probe_include -DPROBE_MPI_VERSION=$probe_version"
    AS_CASE([$probe_abi],
        [mpich], [test -z "$PROBE_MPICH_FLAGS" || continue; PROBE_MPICH_FLAGS=$probe_flags],
        [openmpi], [test -z "$PROBE_OPENMPI_FLAGS" || continue; PROBE_OPENMPI_FLAGS=$probe_flags],
        [test "$with_mpicc" = yes && continue
         AC_MSG_ERROR([$probe_wrapper is not a working compiler wrapper of MPICH or Open MPI;
correct --with-mpicc (config.log has the compiler's message)])])
    probe_summary="${probe_summary:+$probe_summary, }$probe_abi ($probe_wrapper)"
done
rm -f conftest-mpi.c conftest-mpi.i

AC_SUBST([PROBE_MPICH_FLAGS])
AC_SUBST([PROBE_OPENMPI_FLAGS])
AM_CONDITIONAL([HAVE_MPICH], [test -n "$PROBE_MPICH_FLAGS"])
AM_CONDITIONAL([HAVE_OPENMPI], [test -n "$PROBE_OPENMPI_FLAGS"])
