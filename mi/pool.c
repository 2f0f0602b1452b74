#include "mi/pool.h"

#include <signal.h>

/* Beyond this many cores, further gdbs cost more memory than they save time. */
#define MAX_DEFAULT_GDBS 16
/* gdb's time for each event grows with the square of its inferiors. */
#define MAX_INFERIORS_PER_GDB 32

struct TracerPool {
    char *gdb_program;
    guint gdbs;
    gboolean per_inferior;
    GPtrArray *tracers;
};

TracerPool *tracer_pool_new(const char *gdb_program, guint gdbs, gboolean per_inferior)
{
    TracerPool *pool = g_new(TracerPool, 1);
    pool->gdb_program = g_strdup(gdb_program);
    pool->gdbs = gdbs > 0 ? gdbs : MIN(g_get_num_processors(), MAX_DEFAULT_GDBS);
    pool->per_inferior = per_inferior;
    pool->tracers = g_ptr_array_new_with_free_func((GDestroyNotify)tracer_free);
    return pool;
}

void tracer_pool_free(TracerPool *pool)
{
    for (guint i = 0; i < pool->tracers->len; i++)
        gdb_post(((Tracer *)pool->tracers->pdata[i])->gdb, "-gdb-exit");
    g_ptr_array_unref(pool->tracers);
    g_free(pool->gdb_program);
    g_free(pool);
}

static Tracer *add_tracer(TracerPool *pool, gboolean is_exclusive, GError **error)
{
    Tracer *tracer = tracer_new(pool->gdb_program, error);
    if (tracer) {
        tracer->is_exclusive = is_exclusive;
        g_ptr_array_add(pool->tracers, tracer);
    }
    return tracer;
}

/* NULL if another gdb should be started. */
static Tracer *least_loaded(const TracerPool *pool)
{
    Tracer *best = NULL;
    guint shared = 0;
    for (guint i = 0; i < pool->tracers->len; i++) {
        Tracer *tracer = pool->tracers->pdata[i];
        if (tracer->is_exclusive || tracer->has_died)
            continue;
        shared++;
        if (!best || tracer->inferiors->len < best->inferiors->len)
            best = tracer;
    }
    return best && shared >= pool->gdbs && best->inferiors->len < MAX_INFERIORS_PER_GDB ? best
                                                                                        : NULL;
}

gboolean tracer_pool_assign(TracerPool *pool, Inferior *inferior, GError **error)
{
    Tracer *tracer = least_loaded(pool);
    if (!tracer)
        tracer = add_tracer(pool, pool->per_inferior, error);
    if (tracer)
        tracer_adopt(tracer, inferior);
    return tracer != NULL;
}

gboolean inferior_is_alone(const Inferior *inferior)
{
    return inferior->tracer->inferiors->len == 1;
}

/* Takes an inferior from its gdb and leaves it stopped. Signals that its threads stopped with are
 * dropped, since detaching would deliver them. */
static void set_aside(Inferior *inferior)
{
    for (guint i = 0; i < inferior->threads->len; i++) {
        Place place = {inferior, ((Thread *)inferior->threads->pdata[i])->id, NO_FRAME};
        gdb_call_free(place_console(place, "queue-signal 0"));
    }
    kill(inferior->pid, SIGSTOP);
    Gdb *gdb = inferior->gdb;
    tracer_detach(inferior);
    gdb_drain(gdb);
}

void tracer_pool_isolate(TracerPool *pool, GPtrArray *inferiors)
{
    g_autoptr(GPtrArray) moved = g_ptr_array_new();
    for (guint i = 0; i < inferiors->len; i++) {
        Inferior *inferior = inferiors->pdata[i];
        Tracer *own = add_tracer(pool, TRUE, NULL);
        if (own) {
            set_aside(inferior);
            tracer_adopt(own, inferior);
            g_ptr_array_add(moved, inferior);
        }
    }
    tracers_attach(moved);
    for (guint i = 0; i < moved->len; i++) {
        const Inferior *inferior = moved->pdata[i];
        /* Ends the kernel's own stop, which would otherwise come back when gdb detaches. */
        if (inferior->fate != INFERIOR_EXITED)
            kill(inferior->pid, SIGCONT);
    }
}
