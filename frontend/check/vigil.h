/* Watching over a job that runs unattended, until it finishes, fails or is proved deadlocked. */
#pragma once

#include "frontend/check/agenda.h"

typedef struct Vigil Vigil;

/* Owns a session, whose events but for stops go to `listener`. It borrows the agenda. All stacks
 * are recorded every snapshot_ms, unless that is 0. */
Vigil *vigil_new(const SessionOptions *options, Agenda *agenda, guint snapshot_ms,
                 SessionListener listener, gpointer data);
/* Ends the job. */
void vigil_free(Vigil *vigil);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Vigil, vigil_free)

/* Launches the job and waits. Returns the report of frontend/check/report.h, which the caller
 * owns. */
json_t *vigil_keep(Vigil *vigil, GError **error);

/* Makes vigil_keep report on the job as it is. `reason` is copied. Returns at once. */
void vigil_cut_short(Vigil *vigil, const char *reason);
/* Has all stacks recorded soon. Returns at once. */
void vigil_request_snapshot(Vigil *vigil);
/* Sends the signal to the launcher, if there is one. */
void vigil_signal_job(const Vigil *vigil, int signal_number);
