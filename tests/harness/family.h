/* A process's descendants, from /proc. */
#pragma once

#include <glib.h>
#include <sys/types.h>

/* Their pid_t's, parents before children. The caller frees the array. */
GArray *family_list(pid_t ancestor);
/* "PID STATE COMMAND-LINE". The caller frees it. */
char *family_describe(pid_t pid);
/* Kills and reaps all descendants of this process, which must be a subreaper. */
void family_kill(void);

/* The text of /proc/PID/NAME, or "" if the process has gone. NULs become blanks. The caller frees
 * it. */
char *family_read(pid_t pid, const char *name);
/* A number in /proc/PID/stat, counted from 1 as in proc(5), or 0. */
gint64 family_stat(pid_t pid, guint field);
