/* Stacks, source, groups, the focus, and mistakes in typing. */
#include "tests/control/loop.h"

static void stacks_merge_and_ranks_group(Test *test)
{
    Debugger *debugger = loop_start(test, "", 4, "");
    debugger_ok(debugger, "[1] break twice");
    debugger_ok(debugger, "continue");
    json_t *stacks = debugger_ok(debugger, "bt");
    assert_json(stacks, "tree.*.ranks,function,file",
                "2-3,main,loop.c;0,main,loop.c;1,main,loop.c");
    assert_json(stacks, "tree.*.children.*.function", "MPI_Barrier;MPI_Recv;visit");
    assert_json(stacks, "tree.0.children.0.children.#", "0");
    assert_json_like(debugger_ok(debugger, "threads"), "threads.*.thread,helper",
                     "1,false*2,true*");
    assert_json(debugger_ok(debugger, "[1] bt 1"), "tree.*.function", "twice");

    assert_groups(debugger_ok(debugger, "group odd where rank %% 2"), "1,3=odd");
    assert_json(debugger_ok(debugger, "group at by stack"), "groups.*.name,ranks",
                "at.1,2-3;at.2,0;at.3,1");
    assert_json(debugger_ok(debugger, "group half by rank / 2"), "groups.*.name,value",
                "half.1,0;half.2,1");
    debugger_ok(debugger, "group ends = 0, 3");
    debugger_ok(debugger, "ungroup at");
    assert_groups(debugger_ok(debugger, "groups"), "1,3=odd;0-1=half.1;2-3=half.2;0,3=ends");

    debugger_ok(debugger, "focus odd");
    json_t *partly = debugger_ok(debugger, "print number");
    assert_groups(partly, "1=100");
    assert_json_like(partly, "errors.*.ranks,message", "3,No symbol \"number\"*");
    assert_groups(debugger_ok(debugger, "[ends,stopped] print $size"), "0-1,3=4");
    assert_json(debugger_ok(debugger, "[1] info args"), "variables.*.name", "number");
    assert_json(debugger_ok(debugger, "info args"), "variables.*.function,name",
                "main,argc;main,argv;twice,number");
    assert_json_like(debugger_ok(debugger, "list"), "lines.5.ranks,text", "1,*TWICE*");
    assert_json(debugger_ok(debugger, "list loop.c:1,2"), "lines.*.line", "1;2");
}

static void no_mistake_ends_the_session(Test *test)
{
    static const struct {
        const char *line, *error;
    } mistakes[] = {
        {"frobnicate", "*no command*help*"},
        {"f 9", "*no frame 9*"},
        {"run", "*started already*continue*restart*"},
        {"Where", "*no command*backtrace*"},
        {"co", "*could be any of*"},
        {"[0-1", "*closing bracket*"},
        {"[0]", "*must follow*"},
        {"[] bt", "*no ranks*"},
        {"[1-0] bt", "*not a rank set*"},
        {"[7] bt", "*ranks 0-1*"},
        {"[99999999999999999999] bt", "*ranks 0-1*"},
        {"focus nobody", "*no group*"},
        {"group all = 0", "*another name*"},
        {"group 1st = 0", "*Start with a letter*"},
        {"group g where nothing", "*No symbol*"},
        {"print nothing", "*No symbol*spelling*"},
        {"print 1 +", "*syntax error*"},
        {"print *(int *)8", "*Cannot access*"},
        {"print \"\\n-gdb-exit", "*Unterminated*"},
        {"print", "Usage*"},
        {"break nowhere", "*not defined*spelling*"},
        {"break nowhere.c:3", "*No source file*"},
        {"break loop.c:9999", "*No *line 9999*"},
        {"break visit if nothing", "*No symbol*"},
        {"break visit if", "Usage*"},
        {"watch 5", "*constant*"},
        {"delete 4", "*no breakpoint 4*"},
        {"next please", "Usage*"},
        {"ranks 3", "*no arguments*"},
        {"thread 99", "*no thread 99*"},
        {"set global = 1", "*set var*"},
        {"gdb delete", "*without gdb*"},
        {"[0] kill", "*whole job*"},
    };
    Debugger *debugger = loop_start(test, "", 2, "");
    for (gsize i = 0; i < G_N_ELEMENTS(mistakes); i++)
        debugger_fails(debugger, mistakes[i].error, "%s", mistakes[i].line);
    debugger_ok(debugger, "break visit");
    debugger_ok(debugger, "break twice");
    debugger_ok(debugger, "delete 1-9");
    assert_json(debugger_ok(debugger, "info breakpoints"), "breakpoints.#", "0");
    assert_json(debugger_ok(debugger, "continue"), "job_status", "0");
}

static void a_program_without_debug_information_says_so(Test *test)
{
    Debugger *debugger = debugger_launch(test, "", 2, test_program(test, "loop.c", "-g0"));
    debugger_await(debugger, "notice", "*-g*");
    debugger_fails(debugger, "*-g*", "print token");
    debugger_fails(debugger, "*-g*", "next");
    debugger_ok(debugger, "break visit");
    debugger_ok(debugger, "continue");
    assert_json(debugger_ok(debugger, "bt"), "tree.0.children.*.ranks,function", "0-1,visit");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    TEST_ADD("/looking", stacks_merge_and_ranks_group, ON_BOTH);
    TEST_ADD("/looking", no_mistake_ends_the_session, ON_MPICH);
    TEST_ADD("/looking", a_program_without_debug_information_says_so, ON_BOTH);
    return g_test_run();
}
