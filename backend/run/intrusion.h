/* Commands that may run the program's code or change gdb's state: calls and raw gdb commands. */
#pragma once

#include "backend/handler.h"

/* Gives each of the task's stopped ranks a gdb of its own (one that cannot have it leaves the task
 * with an error), lets it call functions, and has `send` send its command. A call that does not
 * return in time, or that is cancelled, is unwound. Returns the finished calls, as
 * task_send does. */
GPtrArray *intrusion_run(const Task *task, TaskSend send);
