/* A profile in the formats of other viewers. */
#pragma once

#include "common/system/safe_file.h"
#include "profile/replay/replay.h"
#include "profile/window.h"

typedef struct {
    Profile *profile;
    const Window *window;
    ProgressFunc progress;
} Export;

/* These are SafeFileFill functions, whose data is an Export. */
gboolean profile_export_csv(FILE *stream, gconstpointer data, GError **error);
gboolean profile_export_folded(FILE *stream, gconstpointer data, GError **error);
gboolean profile_export_cube(FILE *stream, gconstpointer data, GError **error);
gboolean profile_export_perfetto(FILE *stream, gconstpointer data, GError **error);

/* Fails if the folder has a trace already, or rankdbg was built without OTF2. */
gboolean profile_check_otf2(const char *folder, GError **error);
/* Writes FOLDER/traces.otf2 and what goes with it, if that check passes. */
gboolean profile_export_otf2(const char *folder, const Export *export, GError **error);
