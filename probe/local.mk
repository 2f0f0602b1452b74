# One source, built once for each MPI ABI. It is not linked to MPI, since it is also preloaded into
# shells and launchers.

include probe/hold.mk

probe_sources = $(probe_hold_sources) \
	probe/recorder/abi.c probe/recorder/abi.h \
	probe/recorder/init.c
probe_cppflags = -I$(srcdir) -D_GNU_SOURCE
probe_cflags = $(AM_CFLAGS) -fPIC -fvisibility=hidden -pthread
probe_ldflags = $(AM_LDFLAGS) -shared -static-libgcc -Wl,-z,defs
probe_libs = -ldl

if HAVE_MPICH
private_PROGRAMS += lib/rankdbg/librankdbg-mpich.so
lib_rankdbg_librankdbg_mpich_so_SOURCES = $(probe_sources)
lib_rankdbg_librankdbg_mpich_so_CPPFLAGS = $(probe_cppflags) $(PROBE_MPICH_FLAGS) \
	-DPROBE_ABI='"mpich"'
lib_rankdbg_librankdbg_mpich_so_CFLAGS = $(probe_cflags)
lib_rankdbg_librankdbg_mpich_so_LDFLAGS = $(probe_ldflags)
lib_rankdbg_librankdbg_mpich_so_LDADD = $(probe_libs)
endif

if HAVE_OPENMPI
private_PROGRAMS += lib/rankdbg/librankdbg-openmpi.so
lib_rankdbg_librankdbg_openmpi_so_SOURCES = $(probe_sources)
lib_rankdbg_librankdbg_openmpi_so_CPPFLAGS = $(probe_cppflags) $(PROBE_OPENMPI_FLAGS) \
	-DPROBE_ABI='"openmpi"'
lib_rankdbg_librankdbg_openmpi_so_CFLAGS = $(probe_cflags)
lib_rankdbg_librankdbg_openmpi_so_LDFLAGS = $(probe_ldflags)
lib_rankdbg_librankdbg_openmpi_so_LDADD = $(probe_libs)
endif
