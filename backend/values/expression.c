#include "backend/values/expression.h"

#include "common/error.h"
#include "mi/pool.h"

#define NAME_CHARACTERS G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_"

/* The length of the string or character literal at `text`. */
static gsize literal_length(const char *text)
{
    gsize length = 1;
    while (text[length] && text[length] != text[0])
        length += text[length] == '\\' && text[length + 1] ? 2 : 1;
    return text[length] ? length + 1 : length;
}

static gboolean is_shared_state(const char *name, const char *rest)
{
    gboolean is_history = strspn(name, G_CSET_DIGITS) == strlen(name) || g_str_equal(name, "_") ||
                          g_str_equal(name, "__");
    rest += strspn(rest, " \t");
    return is_history || (rest[0] == '=' && rest[1] != '=');
}

char *expression_bind(const char *text, const Rank *rank, GError **error)
{
    g_autoptr(GString) bound = g_string_new(NULL);
    while (*text) {
        gsize length = *text == '"' || *text == '\'' ? literal_length(text) : 1;
        g_autofree char *name = NULL;
        if (*text == '$') {
            length += strspn(text + 1, NAME_CHARACTERS);
            name = g_strndup(text + 1, length - 1);
        }

        if (g_strcmp0(name, "rank") == 0) {
            g_string_append_printf(bound, "%u", rank->label);
        } else if (g_strcmp0(name, "size") == 0) {
            g_string_append_printf(bound, "%u", rank->job_size);
        } else if (name && !inferior_is_alone(rank->inferior) &&
                   is_shared_state(name, text + length)) {
            error_set(error,
                      "$%s would be shared with the other ranks in this rank's gdb. Set a variable "
                      "with \"gdb set var $NAME = VALUE\", which gives the rank its own gdb.",
                      name);
            return NULL;
        } else {
            g_string_append_len(bound, text, (gssize)length);
        }
        text += length;
    }
    return g_string_free(g_steal_pointer(&bound), FALSE);
}

void expression_bind_sites(const char *text, GPtrArray *ranks, GPtrArray *sites)
{
    for (guint i = 0; i < sites->len; i++) {
        Site *site = sites->pdata[i];
        g_autoptr(GError) error = NULL;
        g_free(site->condition);
        site->condition = expression_bind(text, ranks->pdata[i], &error);
        if (error && !site->error)
            site->error = g_strdup(error->message);
    }
}
