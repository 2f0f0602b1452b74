/* The MI parser. */
#include "mi/record.h"

#define ROUNDS 5000

static const char transcript[] =
    "12^done,bkpt={number=\"1\",locations=[{addr=\"0x1f\",thread-groups=[\"i2\"]},{}]},"
    "stack=[frame={func=\"f\"}],value=\"\\e\\\"a\\\\b\\303\\251\\377\"";

static void a_result_is_taken_apart(void)
{
    g_autoptr(MiRecord) record = mi_record_parse(transcript);
    g_assert_cmpint(record->kind, ==, MI_RESULT);
    g_assert_cmpuint(record->token, ==, 12);
    g_assert_cmpstr(record->name, ==, "done");
    const MiValue *locations = mi_get(mi_get(record->fields, "bkpt"), "locations");
    g_assert_cmpuint(mi_length(locations), ==, 2);
    g_assert_cmpuint(mi_get_number(mi_at(locations, 0), "addr"), ==, 0x1f);
    g_assert_cmpstr(mi_get_text(mi_at(mi_get(record->fields, "stack"), 0), "func"), ==, "f");
    g_assert_cmpstr(mi_get_text(record->fields, "value"), ==, "\033\"a\\bé\\377");
    g_assert_null(mi_get_text(mi_get(record->fields, "absent"), "deeper"));
}

static void quoted_text_reads_back(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < ROUNDS; round++) {
        g_autoptr(GString) text = g_string_new(NULL);
        for (int i = g_rand_int_range(random, 0, 20); i > 0; i--)
            g_string_append_unichar(text, (gunichar)g_rand_int_range(random, 1, 0x100));
        g_autofree char *quoted = mi_quote(text->str);
        g_assert_null(strchr(quoted, '\n'));
        g_autofree char *line = g_strconcat("~", quoted, NULL);
        g_autoptr(MiRecord) record = mi_record_parse(line);
        g_assert_cmpstr(mi_text(record->fields), ==, text->str);
    }
}

static void a_damaged_line_is_a_record_or_text(void)
{
    static const char damage[] = "{}[],=\"\\";
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int round = 0; round < ROUNDS; round++) {
        gint32 length = g_rand_int_range(random, 1, sizeof transcript);
        g_autofree char *line = g_strndup(transcript, (gsize)length);
        line[g_rand_int_range(random, 0, length)] = damage[round % (int)strlen(damage)];
        g_autoptr(MiRecord) record = mi_record_parse(line);
        if (record->kind == MI_CONSOLE)
            g_assert_true(g_str_has_prefix(mi_text(record->fields), line));
        else
            g_assert_nonnull(record->name);
    }
}

static void endless_nesting_is_text(void)
{
    g_autofree char *brackets = g_strnfill(1000000, '[');
    g_autofree char *line = g_strconcat("^done,a=", brackets, NULL);
    g_autoptr(MiRecord) record = mi_record_parse(line);
    g_assert_cmpint(record->kind, ==, MI_CONSOLE);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
#define ADD(test) g_test_add_func("/mi/" #test, test)
    ADD(a_result_is_taken_apart);
    ADD(quoted_text_reads_back);
    ADD(a_damaged_line_is_a_record_or_text);
    ADD(endless_nesting_is_text);
    return g_test_run();
}
