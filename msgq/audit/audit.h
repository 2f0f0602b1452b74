/* The checks that need every message and collective, fed from the ranks' journals. Its memory is
 * bounded: a check that would need more stops, and never guesses. */
#pragma once

#include "common/rank_set.h"
#include "msgq/audit/findings.h"
#include "proto/journal.h"

typedef struct Audit Audit;

/* `findings` must outlive it. */
Audit *audit_new(guint32 job_size, Findings *findings);
void audit_free(Audit *audit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Audit, audit_free)

/* The rank's next entry. Different ranks' entries may come in any order. */
void audit_feed(Audit *audit, guint32 rank, const JournalEntry *entry);
/* Call it once all ranks' entries up to about the same time have been fed. */
void audit_end_round(Audit *audit);
/* Judges what is left. `has_finished` says that every rank has called MPI_Finalize. */
void audit_finish(Audit *audit, gboolean has_finished);

/* The ranks whose journals have had this event: JOURNAL_OVERRUN or JOURNAL_THREADS. */
const RankSet *audit_ranks_cut_by(const Audit *audit, JournalEvent event);
/* Whether a check has had to stop for want of room. */
gboolean audit_is_full(const Audit *audit);
