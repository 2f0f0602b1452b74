#include "mpir/launch/command_line.h"
#include "mpir/launch/output_parser.h"

#define TAGGED "mpiexec -prepend-pattern " OUTPUT_HYDRA_TAG

static void assert_tagged_as(const char *typed, const char *expected)
{
    g_auto(GStrv) argv = g_strsplit(typed, " ", -1);
    CommandLine line = {.launcher = LAUNCHER_HYDRA};
    g_auto(GStrv) tagged = command_line_with_tags(argv, &line);
    g_autofree char *text = g_strjoinv(" ", tagged);
    g_assert_cmpstr(text, ==, expected);
}

static void the_users_own_prefix_follows_ours(void)
{
    assert_tagged_as("mpiexec -n 2 -l app", TAGGED "[%r]  -n 2 app");
    assert_tagged_as("mpiexec -genvnone --prepend-pattern %h: app", TAGGED "%h: -genvnone app");
    assert_tagged_as("mpiexec a : -prepend-pattern=x b", TAGGED "x a : b");
}

static void values_and_program_arguments_are_no_options(void)
{
    assert_tagged_as("mpiexec -n 2 ls -l", TAGGED " -n 2 ls -l");
    assert_tagged_as("mpiexec -genv FLAGS -l app", TAGGED " -genv FLAGS -l app");
    assert_tagged_as("mpiexec -genv A=1 app -l", TAGGED " -genv A=1 app -l");
}

static void an_unfinished_line_is_left_to_the_launcher(void)
{
    assert_tagged_as("mpiexec -genv A", TAGGED " -genv A");
    assert_tagged_as("mpiexec -prepend-pattern", TAGGED " -prepend-pattern");
}

static void assert_export_is(const char *typed, const char *expected)
{
    g_auto(GStrv) argv = g_strsplit(typed, " ", -1);
    char **word = command_line_find_export(argv, &(CommandLine){.launcher = LAUNCHER_SRUN});
    g_assert_cmpstr(word ? *word : NULL, ==, expected);
}

static void only_sruns_own_export_is_changed(void)
{
    assert_export_is("srun -p debug --export NONE app", "NONE");
    assert_export_is("srun --export=A -n4 --export=B app", "--export=B");
    assert_export_is("srun -n 4 app --export all.csv", NULL);
    assert_export_is("srun --overlap ./app --export all.csv", NULL);
    assert_export_is("srun --bcast app --export all.csv", NULL);
    assert_export_is("srun -l app --export all.csv", NULL);
    assert_export_is("srun --export", NULL);
}

static gboolean redirects(const char *typed)
{
    g_auto(GStrv) argv = g_strsplit(typed, " ", -1);
    return command_line_inspect(argv).redirects_output;
}

static void sruns_redirection_is_seen_in_any_spelling(void)
{
    g_autofree char *srun = g_find_program_in_path("srun");
    if (!srun) {
        g_test_skip("srun is not installed");
        return;
    }
    g_assert_true(redirects("srun --out=log true"));
    g_assert_true(redirects("srun -n 2 --err log true"));
    g_assert_true(redirects("srun -uo log true"));
    g_assert_false(redirects("srun --overlap --exact -Jo true -o log"));
}

#define ADD(func) g_test_add_func("/command-line/" #func, func)

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    ADD(the_users_own_prefix_follows_ours);
    ADD(values_and_program_arguments_are_no_options);
    ADD(an_unfinished_line_is_left_to_the_launcher);
    ADD(only_sruns_own_export_is_changed);
    ADD(sruns_redirection_is_seen_in_any_spelling);
    return g_test_run();
}
