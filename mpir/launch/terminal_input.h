/* Passes what is typed at our terminal on to a launched job. The job has a session of its own, and
 * so cannot tell whether it is in the foreground: given the terminal itself, Open MPI would never
 * read it, and Hydra would take keys that are meant for the shell. */
#pragma once

typedef struct TerminalInput TerminalInput;

/* NULL unless `fd` is our controlling terminal. It works from the default main context. */
TerminalInput *terminal_input_new(int fd);
void terminal_input_free(TerminalInput *input);

/* What the job is to read. It stays ours. */
int terminal_input_fd(const TerminalInput *input);
