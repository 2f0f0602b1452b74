/* Counts the messages that would be shown alike, wherever they are in a list. */
#pragma once

#include <glib.h>
#include <jansson.h>

typedef struct {
    json_t *message; /* the first of them, which the list owns */
    gint64 count;
    gboolean on_cycle; /* any of them */
} Repeat;

/* A Repeat for each sort of message in the "messages" of `queues`, in the order of the list. */
GArray *repeats_count(json_t *messages);
