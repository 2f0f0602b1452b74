/* What can be told from the user's launcher line before it runs. */
#pragma once

#include "mpir/find/launcher.h"

#define HYDRA_CONFIG_VARIABLE "HYDRA_CONFIG_FILE"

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

/* `argv`, whose launcher is known and not Open MPI 4's, with the option that makes it write the
 * tags of mpir/launch/output_parser.h. The caller frees it. */
GStrv command_line_with_tags(char **argv, const CommandLine *line);

/* The file from which the user has Hydra read further options, or NULL. The caller frees it. */
char *command_line_hydra_config(void);

/* The word in `argv` that holds the value of srun's --export, or NULL. */
char **command_line_find_export(char **argv, const CommandLine *line);
