#include "mi/library.h"

#include "target/elf_file.h"

#include <fnmatch.h>

typedef struct {
    const char *pattern; /* of the file's name */
    LibraryKind kind;
    gboolean needed;
} KnownLibrary;

static const KnownLibrary known_libraries[] = {
    {"librankdbg-*", LIBRARY_PROBE, TRUE},
    {"libmpi.so*", LIBRARY_MPI, TRUE},
    {"libmpich.so*", LIBRARY_MPI, TRUE},
    {"libmpi_*", LIBRARY_MPI, FALSE},
    {"libmpich*", LIBRARY_MPI, FALSE},
    {"libmpifort.*", LIBRARY_MPI, FALSE},
    {"libmpicxx.*", LIBRARY_MPI, FALSE},
    {"libopen-*", LIBRARY_MPI, FALSE},
    {"mca_*", LIBRARY_MPI, FALSE},
    {"libmca_*", LIBRARY_MPI, FALSE},
    {"libpmi*", LIBRARY_MPI, FALSE},
    {"libuc[cmpst].so*", LIBRARY_MPI, FALSE},
    {"libuc[cmst]_*", LIBRARY_MPI, FALSE},
    {"libfabric.*", LIBRARY_MPI, FALSE},
    {"libpsm*", LIBRARY_MPI, FALSE},
    {"libibverbs.*", LIBRARY_MPI, FALSE},
    {"libhwloc.*", LIBRARY_MPI, FALSE},
    {"libevent*", LIBRARY_RUNTIME, FALSE},
    {"ld-*.so*", LIBRARY_RUNTIME, FALSE},
    {"ld64.so*", LIBRARY_RUNTIME, FALSE},
    {"libc.so*", LIBRARY_RUNTIME, TRUE},
    {"lib[cm]-[0-9]*.so", LIBRARY_RUNTIME, TRUE},
    {"libm.so*", LIBRARY_RUNTIME, FALSE},
    {"libdl[.-]*", LIBRARY_RUNTIME, FALSE},
    {"librt[.-]*", LIBRARY_RUNTIME, FALSE},
    {"libpthread[.-]*", LIBRARY_RUNTIME, TRUE},
    {"libgcc_s.*", LIBRARY_RUNTIME, FALSE},
    {"libstdc++.*", LIBRARY_RUNTIME, TRUE}, /* brings the pretty-printers */
    {"libc++*", LIBRARY_RUNTIME, TRUE},
    {"lib[almt]san.*", LIBRARY_RUNTIME, FALSE},
    {"libubsan.*", LIBRARY_RUNTIME, FALSE},
    {"libgfortran.*", LIBRARY_RUNTIME, FALSE},
    {"libquadmath.*", LIBRARY_RUNTIME, FALSE},
    {"lib[gi]omp*.so*", LIBRARY_RUNTIME, FALSE},
    {"libomp.so*", LIBRARY_RUNTIME, FALSE},
};

static const KnownLibrary *find_known(const char *path)
{
    const char *slash = strrchr(path, '/');
    for (gsize i = 0; i < G_N_ELEMENTS(known_libraries); i++) {
        if (fnmatch(known_libraries[i].pattern, slash ? slash + 1 : path, 0) == 0)
            return &known_libraries[i];
    }
    return NULL;
}

Library *library_new(const char *path, guint64 start, guint64 end)
{
    const KnownLibrary *known = find_known(path);
    Library *library = g_new(Library, 1);
    *library = (Library){g_strdup(path), start, end, known ? known->kind : LIBRARY_USER, FALSE};
    return library;
}

void library_free(Library *library)
{
    g_free(library->path);
    g_free(library);
}

gboolean library_is_needed(const Library *library)
{
    const KnownLibrary *known = find_known(library->path);
    if (known)
        return known->needed;
    g_autoptr(ElfFile) file = elf_file_open(library->path);
    return file && elf_file_debug_info(file) != DEBUG_INFO_NONE;
}

char *library_pattern(const Library *library)
{
    /* gdb's regular expressions vary with how it was built, but a dot always matches. */
    g_autofree char *path = g_strdup(library->path);
    g_strcanon(path, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "/_-", '.');
    return g_strconcat(path, "$", NULL);
}
