/* The hits of a session's tracepoints. They go into the recording as they come, and are announced
 * as `tracepoint` events once every rank has made that visit, so that like ones are one event. */
#pragma once

#include "frontend/session/session.h"

typedef struct Tracing Tracing;

Tracing *tracing_new(Session *session);
void tracing_free(Tracing *tracing);

/* `tracepoint` is what breakpoint_describe gave. It is remembered, since hits may outlive it. */
void tracing_declare(Tracing *tracing, json_t *tracepoint);
void tracing_receive(Tracing *tracing, const Answer *events);
/* Whether some hits still wait for other ranks. */
gboolean tracing_is_waiting(const Tracing *tracing);
/* Shows `listener` those as they stand. They are still announced in their time. */
void tracing_preview(const Tracing *tracing, SessionListener listener, gpointer data);
/* Announces them now. */
void tracing_flush(Tracing *tracing);
/* Whether the recording has values, whose ranks can no longer be changed. */
gboolean tracing_has_recorded(const Tracing *tracing);
/* Announces the hits that wait, and then rank r becomes numbers[r]. */
void tracing_renumber(Tracing *tracing, const guint32 *numbers, guint32 size);

/* Appends whole lines for a `tracepoint` event, after its ranks. */
void tracing_render_hit(json_t *event, GString *text);
