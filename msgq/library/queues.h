/* Loads an MPI's message-queue debug library into this process, and asks it about ranks. */
#pragma once

#include "msgq/library/subject.h"

/* The library stays loaded. */
gboolean queue_library_load(const char *path, MqsLibrary *library, GError **error);

/* PENDING_TYPE of msgq/library/pending.h, as a floating reference. */
GVariant *queue_library_read(const MqsLibrary *library, Subject *subject, gboolean is_open_mpi,
                             GError **error);
