/* Asks the MPI's message-queue debug library. It is foreign code that may crash or never return,
 * so it runs in a child of the agent, which can only read the ranks. */
#include "backend/handler.h"
#include "msgq/library/pending.h"
#include "target/process.h"

#include <sys/wait.h>
#include <unistd.h>

/* The child's output, which has a line for each rank that it got through. `failure` is for the
 * other ranks. */
static char *run_host(const Task *task, char **failure)
{
    g_autofree char *agent = process_executable(getpid());
    g_autofree char *folder = g_path_get_dirname(agent ? agent : "");
    g_autoptr(GPtrArray) argv = g_ptr_array_new_with_free_func(g_free);
    char *library;
    g_variant_get(task->arguments, "(^ay)", &library);
    g_ptr_array_add(argv, g_build_filename(folder, "rankdbg-queues", NULL));
    g_ptr_array_add(argv, library);
    for (guint i = 0; i < task->ranks->len; i++) {
        const Rank *rank = task->ranks->pdata[i];
        g_ptr_array_add(argv, g_strdup_printf("%u:%d", rank->number, rank->inferior->pid));
    }
    g_ptr_array_add(argv, NULL);

    char *output = NULL;
    int status;
    if (!g_spawn_sync(NULL, (char **)argv->pdata, NULL, G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL,
                      &output, NULL, &status, NULL))
        *failure = g_strdup("this rankdbg was built without libdwarf");
    else if (!WIFSIGNALED(status))
        *failure = g_strdup("it gave up");
    else if (WTERMSIG(status) == SIGALRM)
        *failure = g_strdup_printf("it did not answer within %d seconds", PENDING_TIMEOUT_S);
    else
        *failure = g_strdup_printf("it crashed (%s)", g_strsignal(WTERMSIG(status)));
    return output ? output : g_strdup("");
}

static void serve_pending(const Task *task)
{
    g_autofree char *failure = NULL;
    g_autofree char *output = run_host(task, &failure);
    g_auto(GStrv) lines = g_strsplit(output, "\n", -1);
    char **line = lines;
    for (guint i = 0; i < task->ranks->len; i++) {
        guint32 rank = ((Rank *)task->ranks->pdata[i])->number;
        g_autoptr(GVariant) value = *line ? g_variant_parse(NULL, *line++, NULL, NULL, NULL) : NULL;
        if (value && g_variant_is_of_type(value, G_VARIANT_TYPE(PENDING_TYPE)))
            answer_add(task->answer, rank, value);
        else if (value && g_variant_is_of_type(value, G_VARIANT_TYPE_STRING))
            answer_fail(task->answer, rank, "%s", g_variant_get_string(value, NULL));
        else
            answer_fail(task->answer, rank, "%s", failure);
    }
}

const Handler handler_pending = {"(ay)", NEEDS_PAUSED_RANKS, FALSE, serve_pending};
