/* A launcher that runs under rankdbg-keeper, which ends the job if the front end dies. */
#pragma once

#include <glib.h>
#include <sys/types.h>

typedef struct Keeper Keeper;

/* `status` is as a shell gives it. Called from the default main context. */
typedef void (*KeeperEnded)(int status, gpointer data);

/* Forks the launcher's process, which waits for keeper_open_gate before it runs `argv`. `streams`
 * are its standard input (-1: /dev/null), output and error; they stay the caller's. */
Keeper *keeper_start(char **argv, char **environment, const int streams[3], KeeperEnded ended,
                     gpointer data, GError **error);
/* Ends the job if it still runs, and returns once the agents that its probes started have gone. */
void keeper_free(Keeper *keeper);

pid_t keeper_launcher(const Keeper *keeper);
/* Every process of the job on this host descends from this one. */
pid_t keeper_pid(const Keeper *keeper);
void keeper_open_gate(Keeper *keeper);
/* Does nothing if the launcher has ended. */
void keeper_signal_launcher(const Keeper *keeper, int signal_number);
/* A SIGTERM to the keeper no longer ends the job. Our own end still does. */
void keeper_outlast_sigterm(const Keeper *keeper);

/* Starts to end the job. `ended` is not called after this. */
void keeper_end_job(Keeper *keeper);
/* Then waits for it, for at most timeout_ms. TRUE once the job is gone. */
gboolean keeper_wait_for_end(Keeper *keeper, int timeout_ms);
