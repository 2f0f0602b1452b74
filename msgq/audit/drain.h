/* Copies a rank's journal out of its ring before the rank overwrites it. */
#pragma once

#include "proto/recorder.h"

#include <glib.h>

typedef struct Drain Drain;

/* It holds about `limit` entries at most. The recording must outlive it. */
Drain *drain_new(const Recording *recording, guint limit);
void drain_free(Drain *drain);

/* Once entries are lost, or several threads have called MPI, there is one JOURNAL_OVERRUN or
 * JOURNAL_THREADS. From then on it keeps only what needs no order: collectives' beginnings, and
 * errors. */
void drain_read(Drain *drain);

/* The words of an array of JournalEntry. */
#define JOURNAL_TYPE "at"
/* Hands over what it holds, as a floating reference. */
GVariant *drain_take(Drain *drain);
