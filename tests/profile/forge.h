/* Writes the profile of a simulated job, whose waits are therefore known to the nanosecond. Each
 * rank has a clock of its own that the calls below advance. Every function is called from main. */
#pragma once

#include "proto/profile.h"

#include <glib.h>

#define MS ((gint64)1000 * 1000)

enum {
    FORGE_WORLD = 1,
    FORGE_LATENCY_NS = 1000,
};

typedef struct Forge Forge;

/* Rank r is on node r % hosts. Node k's clock is k * skew_ns ahead. */
Forge *forge_new(const char *folder, guint size, guint hosts, gint64 skew_ns);
/* Calls MPI_Finalize on each rank, writes the rest of the folder, and frees it. */
void forge_finish(Forge *forge);

gint64 forge_now(const Forge *forge, guint rank);
/* The function is in /job/app.c, or in another file as "setup@/job/grid.c". */
void forge_work(Forge *forge, guint rank, const char *function, gint64 ns);
/* Tests that find nothing, and leave no events. One sample falls in one of them. */
void forge_poll(Forge *forge, guint rank, gint64 ns);
/* As the budget does: the rank goes on, with totals and samples only. */
void forge_cut_events(Forge *forge, guint rank);
void forge_enter(Forge *forge, guint rank, const char *call);
/* `fields` is the kind's struct. */
void forge_record(Forge *forge, guint rank, ProfileKind kind, const void *fields);
/* Leaves the call FORGE_LATENCY_NS after `ns`, or after now if that is later. */
void forge_leave(Forge *forge, guint rank, gint64 ns);

/* Whole calls. An eager send returns at once, and a receive once its message was sent. */
void forge_send(Forge *forge, guint from, guint to, gint64 tag, gint64 until_ns);
void forge_receive(Forge *forge, guint to, guint from, gint64 tag, gint64 sent_ns);
/* On all ranks. Each leaves when the last has come. Returns that time. */
gint64 forge_collective(Forge *forge, const char *call, gint64 root);
