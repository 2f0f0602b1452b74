/* What can be told from the user's launcher line before it runs. */
#pragma once

#include <glib.h>

typedef enum {
    LAUNCHER_UNKNOWN,
    LAUNCHER_HYDRA,
    LAUNCHER_ORTE
} LauncherKind;

/* `path` has its links resolved: plain `mpiexec` may be any of them. */
LauncherKind launcher_kind(const char *path);

typedef struct {
    LauncherKind launcher; /* unknown also when it is inside a script */
    guint launcher_index;  /* `env`, `time` and the like may come first */
    gboolean has_mpir;
    gboolean redirects_output; /* to files, which must not get our tags */
    const char *mpi;           /* "mpich", "openmpi", another library's name, or NULL for no clue */
    const char *static_program; /* a word that names a statically linked MPI program, or NULL */
} CommandLine;

/* The result points into `argv`. */
CommandLine command_line_inspect(char **argv);

/* `argv`, whose launcher is Hydra, with the option that makes it write the tags of
 * mpir/output_parser.h. The caller frees it. */
GStrv command_line_with_hydra_tags(char **argv, const CommandLine *line);
