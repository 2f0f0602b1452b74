/* What print or compare is asked for. */
#pragma once

#include "proto/reading.h"

typedef struct {
    char *expression;
    char *condition, *csv_path, *group_name; /* or NULL */
    Precision precision;
    gboolean is_compare; /* and not print */
    gboolean of_threads, with_stats, with_plot, is_unaligned;
} CompareOptions;

/* Options may stand before or after the expression. "--" ends them. */
gboolean compare_options_parse(CompareOptions *options, const char *args, GError **error);
void compare_options_clear(CompareOptions *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CompareOptions, compare_options_clear)
