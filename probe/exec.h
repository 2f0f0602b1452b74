/* Keeps the probe preloaded across exec and posix_spawn, whatever a launcher, `env` or a wrapper
 * script does to the environment on the way to the MPI program. */
#pragma once

#include "probe/environment.h"

typedef enum {
    EXEC_CARRY_NEVER,
    EXEC_CARRY_SELF,   /* an MPI program that replaces itself is still the rank */
    EXEC_CARRY_ALWAYS, /* children too */
} ExecCarry;

/* `settings` must outlive the process. */
void exec_carry_session(const Settings *settings, ExecCarry carry);
