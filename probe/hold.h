/* Holds a rank until its node's agent has put it under gdb. Outside a session it does nothing. */
#pragma once

#include <stdbool.h>

/* The outermost MPI_Init is entered. */
void hold_init_begins(void);
/* It has succeeded. Returns once the agent lets the rank go on. */
void hold_init_done(int rank, int size);

/* Whether --strict was given. */
bool hold_is_strict(void);
