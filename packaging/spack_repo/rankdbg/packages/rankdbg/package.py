import os

from spack_repo.builtin.build_systems.autotools import AutotoolsPackage

from spack.package import *


class Rankdbg(AutotoolsPackage):
    """A parallel debugger and profiler for MPI programs, for the terminal."""

    # The tarball is the one that `make dist` left in the working folder, so it has no checksum.
    url = f"file://{os.getcwd()}/rankdbg-0.2.1.tar.gz"
    manual_download = True

    license("MIT")

    version("0.2.1")

    variant("libdwarf", default=True, description="Read MPI's message-queue debug library")
    variant("otf2", default=True, description="Export traces as OTF2")
    variant("pmix", default=False, description="Ask Open MPI 5 for its ranks through PMIx")

    requires("platform=linux")

    depends_on("c", type="build")
    depends_on("pkgconfig", type="build")
    # The probes take only mpi.h from it.
    depends_on("mpi", type="build")
    depends_on("gdb@13:", type="run")
    # addr2line gives the lines of allocations and of profiles.
    depends_on("binutils", type="run")

    depends_on("elfutils")
    depends_on("glib@2.56:")
    depends_on("jansson@2.11:")
    depends_on("libedit")
    depends_on("libzmq@4.3.3: +libsodium")
    depends_on("ncurses")
    depends_on("xxhash@0.8:")
    depends_on("libdwarf", when="+libdwarf")
    depends_on("otf2@3:", when="+otf2")
    depends_on("pmix@4.2:", when="+pmix")

    def configure_args(self):
        return [
            f"--with-mpicc={self.spec['mpi'].mpicc}",
            *self.with_or_without("libdwarf"),
            *self.with_or_without("otf2"),
            *self.with_or_without("pmix"),
        ]
