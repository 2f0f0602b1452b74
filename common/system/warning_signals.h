/* SIGUSR1 and SIGUSR2, with which a scheduler warns every process of a job, ours among them. */
#pragma once

#include <signal.h>

/* Children inherit this, so it is not for a process that has yet to start the user's. */
static inline void warning_signals_ignore(void)
{
    signal(SIGUSR1, SIG_IGN);
    signal(SIGUSR2, SIG_IGN);
}
