/* A stopped rank, as a debug library sees it through its callbacks. Nothing here writes to it. */
#pragma once

#include "msgq/library/interface.h"

#include <glib.h>
#include <sys/types.h>

struct Subject {
    int rank;
    pid_t pid;
    GHashTable *layouts; /* as debug_types_read gives them */
    void *image_info, *process_info;
    /* Libraries go on with rubbish after a failed read, so what they say then is not believed. */
    gboolean has_misread;
};

extern const MqsBasicCallbacks subject_basic_callbacks;
extern const MqsImageCallbacks subject_image_callbacks;
extern const MqsProcessCallbacks subject_process_callbacks;

/* The address of a member of the structure at `address`. */
guint64 subject_member(Subject *subject, guint64 address, const char *type, const char *member);
/* A pointer or a size_t; 0 if it cannot be read. */
guint64 subject_read_word(Subject *subject, guint64 address);
