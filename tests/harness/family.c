#include "tests/harness/family.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#define STAT_STATE 3
#define STAT_PARENT 4

char *family_read(pid_t pid, const char *name)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/%s", pid, name);
    char *text;
    gsize size;
    if (!g_file_get_contents(path, &text, &size, NULL))
        return g_strdup("");
    for (gsize i = 0; i < size; i++) {
        if (!text[i])
            text[i] = ' ';
    }
    return text;
}

static char *stat_field(pid_t pid, guint field)
{
    g_autofree char *stat = family_read(pid, "stat");
    const char *name_end = strrchr(stat, ')');
    g_auto(GStrv) fields = g_strsplit(name_end ? name_end + 2 : "", " ", 0);
    return g_strdup(field - STAT_STATE < g_strv_length(fields) ? fields[field - STAT_STATE] : "");
}

gint64 family_stat(pid_t pid, guint field)
{
    g_autofree char *text = stat_field(pid, field);
    return g_ascii_strtoll(text, NULL, 10);
}

char *family_describe(pid_t pid)
{
    g_autofree char *state = stat_field(pid, STAT_STATE);
    g_autofree char *command = family_read(pid, "cmdline");
    return g_strdup_printf("%d %s %.200s", pid, state, command);
}

typedef struct {
    pid_t pid, parent;
} Kinship;

static void append_children(GArray *pids, const GArray *everyone, pid_t parent)
{
    for (guint i = 0; i < everyone->len; i++) {
        const Kinship *process = &g_array_index(everyone, Kinship, i);
        if (process->parent == parent)
            g_array_append_val(pids, process->pid);
    }
}

GArray *family_list(pid_t ancestor)
{
    g_autoptr(GArray) everyone = g_array_new(FALSE, FALSE, sizeof(Kinship));
    g_autoptr(GDir) proc = g_dir_open("/proc", 0, NULL);
    for (const char *name; (name = g_dir_read_name(proc));) {
        pid_t pid = (pid_t)g_ascii_strtoll(name, NULL, 10);
        if (pid > 0)
            g_array_append_vals(everyone, &(Kinship){pid, (pid_t)family_stat(pid, STAT_PARENT)}, 1);
    }
    GArray *pids = g_array_new(FALSE, FALSE, sizeof(pid_t));
    append_children(pids, everyone, ancestor);
    for (guint i = 0; i < pids->len; i++)
        append_children(pids, everyone, g_array_index(pids, pid_t, i));
    return pids;
}

void family_kill(void)
{
    for (pid_t reaped; (reaped = waitpid(-1, NULL, WNOHANG | __WALL)) >= 0;) {
        if (reaped > 0)
            continue;
        g_autoptr(GArray) pids = family_list(getpid());
        for (guint i = 0; i < pids->len; i++)
            kill(g_array_index(pids, pid_t, i), SIGKILL);
        waitpid(-1, NULL, __WALL);
    }
}
