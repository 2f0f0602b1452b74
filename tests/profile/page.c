/* The page of a simulated job's profile, used in a real browser. */
#include "tests/harness/browser.h"
#include "tests/harness/process.h"
#include "tests/profile/forge.h"

#define MARKUP "</script><img src=x>"

/* Positions are in pixels of a view's canvas. */
#define HELPERS                                                                                    \
    "function mouse(view, type, x, y) {"                                                           \
    "  const canvas = document.querySelector(`#${view} canvas`);"                                  \
    "  const { left, top } = canvas.getBoundingClientRect();"                                      \
    "  canvas.dispatchEvent("                                                                      \
    "    new MouseEvent(type, { clientX: left + x, clientY: top + y, bubbles: true }));"           \
    "}"                                                                                            \
    "function press(selector, text) {"                                                             \
    "  [...document.querySelectorAll(selector)].find((e) => "                                      \
    "e.textContent.includes(text)).click();"                                                       \
    "}"                                                                                            \
    "function pick(selector, index) {"                                                             \
    "  const select = document.querySelector(selector);"                                           \
    "  select.selectedIndex = index;"                                                              \
    "  select.dispatchEvent(new Event('change'));"                                                 \
    "}"

/* Rank 0 works for 300 ms while rank 1 waits for it. Then all work for 100 ms. */
static void write_page(Test *test, guint size)
{
    const char *folder = test_printf(test, "job-%u", size);
    Forge *forge = forge_new(folder, size, 2, 0);
    forge_work(forge, 0, "slow", 300 * MS);
    gint64 sent_ns = forge_now(forge, 0);
    forge_send(forge, 0, 1, 7, 0);
    forge_receive(forge, 1, 0, 7, sent_ns);
    for (guint rank = 0; rank < size; rank++)
        forge_work(forge, rank, MARKUP, 100 * MS);
    forge_finish(forge);
    g_assert_cmpint(process_run(test, "rankdbg report --html page.html %s", folder).status, ==, 0);
}

static const char *hover(Browser *browser, const char *view, int x, int y)
{
    browser_run(browser, "mouse('%s', 'mousemove', %d, %d)", view, x, y);
    return browser_text(browser, "#tooltip:not([hidden])");
}

static void drag(Browser *browser, const char *view, int x, int y, int width, int height)
{
    browser_run(browser, "mouse('%s', 'mousedown', %d, %d); mouse('%s', 'mouseup', %d, %d)", view,
                x, y, view, x + width, y + height);
}

static void use_tables(Browser *browser)
{
    assert_like(browser_text(browser, ".advice summary"),
                "slow * on rank 0 makes other ranks wait*");
    assert_like(browser_text(browser, "#waits td"), "0.300|late-sender|MPI_Recv|app.c:*");
    browser_run(browser, "press('#functions th', 'function')");
    assert_like(browser_text(browser, "#functions tbody tr:first-child"), "*" MARKUP "*");
    browser_run(browser, "press('button', 'Causes')");
    assert_like(browser_text(browser, "#part-3 .table:not([hidden]) td"), "0.300|slow|*");
}

static void use_timeline(Browser *browser)
{
    browser_run(browser, "press('#timeline label', 'stacks')");
    assert_like(hover(browser, "timeline", 300, 58),
                "MPI_Recv\napp.c:*\nrank 1, *\nduration: 300 ms\nwaiting: 300 ms");
    browser_run(browser, "press('#timeline button', 'Zoom in')");
    assert_like(browser_text(browser, "#timeline p .faint"), "160 ms in view.*");
    browser_run(browser, "press('#timeline button', 'All')");
    drag(browser, "timeline", 1000, 30, 40, 0);
    assert_like(hover(browser, "timeline", 300, 58), MARKUP "\n*duration: 100 ms");
}

static void use_call_views(Browser *browser)
{
    assert_like(hover(browser, "flame", 5, 45), MARKUP "\n*400 ms (40.0%)*");
    browser_run(browser, "mouse('flame', 'click', 5, 45)");
    assert_like(hover(browser, "flame", 1000, 45), MARKUP "\n*");

    browser_run(browser,
                "press('#browser .list div', 'Waiting caused');"
                "press('#browser .list div', 'slow'); press('#browser .list div', 'rank 0')");
    assert_like(browser_text(browser, "#browser p"),
                "Waiting caused of main > slow, on rank 0: 300 ms*");
    browser_run(browser, "press('#browser .list div', 'rank 1')");
    assert_like(browser_text(browser, "#browser p"), "*on rank 1: 0,*");

    browser_run(browser, "press('#call-graph .list div', 'slow')");
    assert_like(browser_text(browser, ".sides > :first-child"), "Callers of slow300 msmain*");
}

static void use_heat_maps(Browser *browser)
{
    assert_like(hover(browser, "balance", 200, 50), "rank 1 on *waiting for another rank: 300 ms");
    assert_like(hover(browser, "function-map", 240, 30), MARKUP " on rank 0\n100 ms");
    g_assert_cmpstr(hover(browser, "traffic", 310, 30), ==, "from 0 to 1\n800 bytes");
    drag(browser, "traffic", 310, 30, 10, 10);
    g_assert_cmpstr(hover(browser, "traffic", 240, 30), ==, "from 0 to 1\n800 bytes");
    assert_like(browser_text(browser, "#traffic option"), "*|nodes|ranks, in MPI_COMM_WORLD|*");
    browser_run(browser, "pick('#traffic select', 1); pick('#traffic label + label select', 1)");
    assert_like(hover(browser, "traffic", 310, 30), "from * to *\n1");
}

static void every_view_can_be_used(Test *test)
{
    write_page(test, 4);
    Browser *browser = browser_open(test, "page.html");
    browser_run(browser, HELPERS);
    use_tables(browser);
    use_timeline(browser);
    use_call_views(browser);
    use_heat_maps(browser);
    assert_json(browser_run(browser, "document.images.length"), "value", "0");

    write_page(test, 600);
    browser_load(browser, "page.html");
    browser_run(browser, HELPERS);
    g_assert_cmpstr(hover(browser, "traffic", 231, 23), ==, "from 0-3 to 0-3\n800 bytes");
    assert_like(browser_text(browser, "#timeline p .faint"), "*Only ranks 0-255 of 600*");

    process_run(test, "sh -c 'rm job-4/rank*'");
    process_run(test, "rankdbg report --html page.html job-4");
    browser_load(browser, "page.html");
    assert_like(browser_text(browser, "header .warn"), "*0-3*");
}

static void functions_of_one_name_stay_apart(Test *test)
{
    Forge *forge = forge_new("job", 1, 1, 0);
    forge_work(forge, 0, "setup@/job/grid.c", 700 * MS);
    forge_work(forge, 0, "setup@/job/io.c", 300 * MS);
    forge_finish(forge);
    g_assert_cmpint(process_run(test, "rankdbg report --html page.html job").status, ==, 0);
    Browser *browser = browser_open(test, "page.html");
    browser_run(browser, HELPERS);
    browser_run(browser, "press('#call-graph .list div', 'io.c')");
    assert_like(browser_text(browser, ".sides > :first-child"), "Callers of setup (io.c)300 ms*");
    assert_like(hover(browser, "function-map", 240, 30), "setup (grid.c) on rank 0\n700 ms");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    TEST_ADD("/profile/page", every_view_can_be_used, WITHOUT_MPI);
    TEST_ADD("/profile/page", functions_of_one_name_stay_apart, WITHOUT_MPI);
    return g_test_run();
}
