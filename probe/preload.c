/* rankdbg-preload COMMAND...: runs a command with the session's probe preloaded. It starts the
 * launcher, and is Open MPI's fork agent, since Open MPI does not forward LD_PRELOAD. */
#include "probe/environment.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    STATUS_USAGE = 125,
    STATUS_CANNOT_RUN = 126,
    STATUS_NOT_FOUND = 127
};

/* Open MPI looks first in the folders of its --path option, which it leaves out of PATH. */
static void try_exec_path(char **argv, char **envp)
{
    const char *folders = getenv("OMPI_exec_path");
    while (folders && *folders && !strchr(argv[0], '/')) {
        char path[PATH_MAX];
        int length = (int)strcspn(folders, ":");
        snprintf(path, sizeof path, "%.*s/%s", length, folders, argv[0]);
        execve(path, argv, envp);
        folders += length + (folders[length] == ':');
    }
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        fputs("rankdbg-preload is started by rankdbg\n", stderr);
        return STATUS_USAGE;
    }
    static char own_path[PATH_MAX];
    static Settings settings;
    char **envp = environ;
    if (realpath("/proc/self/exe", own_path) && environment_read(&settings, own_path))
        envp = ENVIRONMENT_WITH_SESSION(&settings, environ);

    try_exec_path(argv + 1, envp);
    execvpe(argv[1], argv + 1, envp);
    /* Open MPI also finds a bare name in the working folder. */
    if (errno == ENOENT)
        execve(argv[1], argv + 1, envp);

    int cause = errno;
    fprintf(stderr, "rankdbg: cannot run %s: %s\n", argv[1], strerror(cause));
    return cause == ENOENT ? STATUS_NOT_FOUND : STATUS_CANNOT_RUN;
}
