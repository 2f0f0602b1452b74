/* Compares what two recordings have of one tracepoint. */
#pragma once

#include "frontend/diff/candidate.h"

/* What all the tracepoints so far have shown. */
typedef struct {
    Tally tally;
    guint64 compared;
    Candidate firsts[PARTING_KINDS];
    json_t *growth, *notes; /* the result's lists */
    char *doubt;            /* the first note that says what could not be compared, or NULL */
} Comparison;

void comparison_note(Comparison *comparison, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* A failure to read is left in the tally. */
void track_diff(Comparison *comparison, const Track *const tracks[SIDE_COUNT]);
