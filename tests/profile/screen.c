/* A profile on a real terminal. */
#include "tests/harness/tmux.h"
#include "tests/profile/forge.h"
#include "tests/profile/reports.h"

static Tmux *open_screen(Test *test, const char *folder)
{
    Tmux *tmux = tmux_start(test);
    tmux_enter(tmux, "rankdbg report '%s'", folder);
    tmux_await(tmux, "Summary(?s:.*)Quit");
    return tmux;
}

static void press_and_see(Tmux *tmux, const char *keys, const char *pattern)
{
    tmux_press(tmux, keys);
    tmux_await(tmux, "%s", pattern);
}

static void leave(Tmux *tmux)
{
    tmux_press(tmux, "q");
    g_assert_cmpint(tmux_await_shell(tmux), ==, 0);
}

static void every_view_shows_the_planted_delays(Test *test)
{
    Tmux *tmux = open_screen(test, SAMPLE_FOLDER);
    tmux_await(tmux, "crunch \\(delays.c:30\\) on rank 2");
    press_and_see(tmux, "h n", "delays.c:22 +dawdle");
    press_and_see(tmux, "w n", "Causes of the waits(?s:.*)crunch +delays.c:30 +\\[2\\]");
    press_and_see(tmux, "t Right Down",
                  "MPI_Recv +delays.c:55\nAt .* waiting 0.1\\d+ s\nfrom rank 0, tag 1, 4.bytes");
    press_and_see(tmux, "c n n n", "Late sender, all ranks(?s:.*)MPI_Recv(?s:.*)s on rank 1");
    press_and_see(tmux, "]", "Late sender, rank 0.*\n\n");
    press_and_see(tmux, "f Down Down +", "^.meet_late *\n.MPI_Allreduce +.crunch");
    press_and_see(tmux, "g", "dawdle.*\n +called by meet_late +delays.c:81");
    press_and_see(tmux, "r Down Down Right Right", "^0.4\\d+ s on rank 2 in crunch");
    press_and_see(tmux, "m n Right", "MPI_COMM_WORLD.*\n\n(?s:.*)From rank 0, to rank 1: 8.bytes");
    press_and_see(tmux, "o b", "From node n1, to node n1: 2");
    tmux_resize(tmux, 40, 12);
    tmux_await(tmux, "\\A(.*\\n){11}.*F1.*\\z");
    press_and_see(tmux, "t f c r m i", "peak memory");
    leave(tmux);
}

static void a_large_simulated_job_zooms(Test *test)
{
    const guint size = 300;
    Forge *forge = forge_new("job", size, 10, 0);
    for (int step = 0; step < 300; step++) {
        for (guint rank = 0; rank < size; rank++) {
            forge_work(forge, rank, "relax", MS);
            forge_send(forge, rank, (rank + 1) % size, 0, 0);
        }
        for (guint rank = 0; rank < size; rank++)
            forge_receive(forge, (rank + 1) % size, rank, 0, 0);
    }
    forge_finish(forge);

    assert_like(process_run(test, "script -qec 'rankdbg report --cli job' /dev/null").out,
                "*Reading events [#*%*300 ranks*");
    Tmux *tmux = open_screen(test, "job");
    press_and_see(tmux, "m", "From rank 0 to \\d+, to rank 0 to \\d+");
    press_and_see(tmux, "+ + + + + Right", "From rank 0, to rank 1: 234.4 KiB");
    press_and_see(tmux, "t ] + + +", "ranks 0-255 of 300(?s:.*)calls merged: d reads them");
    press_and_see(tmux, "d", "relax +app.c:20\nAt \\S+ s for 1.00 ms$");
    leave(tmux);
}

static void what_is_too_wide_scrolls_sideways(Test *test)
{
    Tmux *tmux = open_screen(test, SAMPLE_FOLDER);
    tmux_resize(tmux, 40, 24);
    tmux_await(tmux, "Load balance +67 %%  the mean ra…$");
    press_and_see(tmux, "Right Right Right Right", "the busiest's$");
    press_and_see(tmux, "h Right Right Right", "line\n(?s:.*)dawdle +delays.c:22$");
    press_and_see(tmux, "Left", "^ +self +total");
    leave(tmux);
}

/* The click comes before the zoom is drawn, and is on what was above the zoomed frame. */
static void a_hasty_click_leaves_the_flame_graph_alive(Test *test)
{
    Tmux *tmux = open_screen(test, SAMPLE_FOLDER);
    press_and_see(tmux, "f Down Down", "%  meet_late");
    tmux_press(tmux, "-l \"+\\033[<0;5;4M\\033[<0;5;4m\"");
    tmux_await(tmux, "ranks\n.meet_late");
    leave(tmux);
}

static void the_cursor_keeps_its_rank_in_the_detail(Test *test)
{
    Forge *forge = forge_new("job", 3, 1, 0);
    forge_work(forge, 0, "leave", MS);
    forge_work(forge, 1, "relax", 1000 * MS);
    forge_work(forge, 2, "stir", 1000 * MS);
    forge_finish(forge);

    Tmux *tmux = open_screen(test, "job");
    press_and_see(tmux, "t Down ] ] + + + d", " s\n 1 .*►.*\n 2 ");
    press_and_see(tmux, "- - -", " s\n 0.*\n 1 .*►.*\n 2 ");
    leave(tmux);
}

static void functions_of_one_name_stay_apart(Test *test)
{
    Forge *forge = forge_new("job", 1, 1, 0);
    forge_work(forge, 0, "setup@/job/grid.c", 700 * MS);
    forge_work(forge, 0, "setup@/job/air/io.c", 200 * MS);
    forge_work(forge, 0, "setup@/job/sea/io.c", 100 * MS);
    forge_finish(forge);
    assert_json_like(report_of(test, "job"), "functions.*.label",
                     "setup (grid.c);setup (/job/air/io.c);setup (/job/sea/io.c);*");

    Tmux *tmux = open_screen(test, "job");
    press_and_see(tmux, "r", "^0.7\\d* s on rank 0 in setup \\(grid.c\\)");
    press_and_see(tmux, "g", "setup +grid.c.*\n +called by main.* 0.7\\d* s *\n.*setup +io.c");
    leave(tmux);
}

static void a_profile_of_nothing_opens(Test *test)
{
    process_run(test, "mkdir job");
    g_assert_true(g_file_set_contents(
        "job/profile.json", "{\"format\": \"rankdbg-profile\", \"version\": 1}", -1, NULL));
    Tmux *tmux = open_screen(test, "job");
    for (const char *letter = "hwtcfgrmi"; *letter; letter++)
        tmux_press(tmux, test_printf(test, "%c Down Right + - n ] d Enter", *letter));
    press_and_see(tmux, "s", "No rank was measured");
    leave(tmux);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    TEST_ADD("/profile-screen", every_view_shows_the_planted_delays, WITHOUT_MPI);
    TEST_ADD("/profile-screen", a_large_simulated_job_zooms, WITHOUT_MPI);
    TEST_ADD("/profile-screen", what_is_too_wide_scrolls_sideways, WITHOUT_MPI);
    TEST_ADD("/profile-screen", a_hasty_click_leaves_the_flame_graph_alive, WITHOUT_MPI);
    TEST_ADD("/profile-screen", the_cursor_keeps_its_rank_in_the_detail, WITHOUT_MPI);
    TEST_ADD("/profile-screen", functions_of_one_name_stay_apart, WITHOUT_MPI);
    TEST_ADD("/profile-screen", a_profile_of_nothing_opens, WITHOUT_MPI);
    return g_test_run();
}
