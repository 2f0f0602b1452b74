/* Sees a crash before the program's own handlers do, without the program noticing: while we watch,
 * sigaction and signal work on a copy of the dispositions. That matters both ways. gfortran's
 * runtime would replace our handler, and Open MPI installs its own only where it finds none. */
#pragma once

/* `crashing` runs inside the signal handler. When it returns, watching ends and the signal comes
 * again, at the same instruction. */
void fatal_signals_watch(void (*crashing)(void));
/* Installs the dispositions that the program believes it has. */
void fatal_signals_unwatch(void);
