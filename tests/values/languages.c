/* What gdb gets wrong in Fortran and C++, in each place that takes an expression. */
#include "frontend/command.h"
#include "tests/harness/debugger.h"

#include <glib/gstdio.h>

static Debugger *stop_when_ready(Test *test, const char *source, const char *flags)
{
    Debugger *debugger = debugger_launch(test, "", 3, test_program(test, source, flags));
    debugger_ok(debugger, "tbreak %s:%d", source, test_line(source, "READY"));
    debugger_ok(debugger, "continue");
    return debugger;
}

static void check_fortran_names(Debugger *debugger)
{
    assert_groups(debugger_ok(debugger, "print STEP"), "0-2=7");
    assert_groups(debugger_ok(debugger, "print Lonely"), "0-2=3");
    assert_groups(debugger_ok(debugger, "print unused::twice"), "0-2=2");
    debugger_fails(debugger, "Several modules*", "print twice");
    debugger_fails(debugger, "No symbol*", "print advance");
    assert_groups(debugger_ok(debugger, "print RANK + t%%size"), "0=3;1=4;2=5");
    assert_groups(debugger_ok(debugger, "set var t%%size = rank"), "0=0;1=1;2=2");
    assert_groups(debugger_ok(debugger, "print t"), "0=( size = 0 );1=( size = 1 );2=( size = 2 )");
    assert_groups(debugger_ok(debugger, "print loc(*(&cells(2)%%w)) - loc(cells)"), "0-2=40");
    assert_json(debugger_ok(debugger, "group odd where Field(3,2) > 9 .AND. step == 7"),
                "groups.0.ranks", "2");
    assert_groups(debugger_ok(debugger, "compare --if 'rank /= 1' z"), "0,2=(0.1,2)");
    debugger_ok(debugger, "[0] compare --csv a.csv \"it's\"");
    g_autofree char *table = NULL;
    g_assert_true(g_file_get_contents("a.csv", &table, NULL, NULL));
    g_assert_cmpstr(table, ==, "rank,value\r\n0,it's\r\n");
}

static void check_fortran_arrays(Debugger *debugger)
{
    assert_groups(debugger_ok(debugger, "print backwards"), "0-2=(8, 6, 4, 2)");
    assert_groups(debugger_ok(debugger, "print backwards(1)"), "0-2=8");
    assert_groups(debugger_ok(debugger, "print backwards(2:3)"), "0-2=(6, 4)");
    assert_groups(debugger_ok(debugger, "print backwards(4:1:-2)"), "0-2=(2, 6)");
    assert_groups(debugger_ok(debugger, "print line(i:j)"), "0-2=(1, 2, 3)");
    assert_groups(debugger_ok(debugger, "print line(8:1:-3)"), "0-2=(8, 5, 2)");
    assert_groups(debugger_ok(debugger, "print sizeof(line(1:7:2))"), "0-2=32");
    assert_groups(debugger_ok(debugger, "print maxval(field(3,:))"), "0-1=8;2=10");
    assert_json(debugger_ok(debugger, "compare field"), "groups.1.ranks,bounds,first_diff",
                "2,(0:3,1:2),(3,2)");
    assert_json(debugger_ok(debugger, "compare cells"), "groups.1.first_diff", "(3)%w(2)");
    assert_json(debugger_ok(debugger, "compare p"), "groups.1.fields.*.first_diff", "h(2)");
    assert_json(debugger_ok(debugger, "compare regions"), "groups.1.ranks,first_diff",
                "2,(2)%p%h(2)");
    assert_json(debugger_ok(debugger, "compare regions(2:1:-1)"), "groups.1.first_diff",
                "(1)%p%h(2)");
    assert_json(debugger_ok(debugger, "compare any_cell"), "groups.1.first_diff", "w(2)");
    assert_groups(debugger_ok(debugger, "print -any_cell%%id"), "0-2=-1");
    assert_groups(debugger_ok(debugger, "print last + 2 * last + *last + 2.0**last"), "0-2=288");
    assert_groups(debugger_ok(debugger, "print associated(last)"), "0-2=.TRUE.");
    assert_json_like(debugger_ok(debugger, "info locals"), "variables.*.name,groups",
                     "*regions,*use print*");
    debugger_fails(debugger, "*not allocated*", "compare never");
    assert_json(debugger_ok(debugger, "array line(5)@4"), "values.*", "5.0;6.0;7.0;8.0");
    debugger_fails(debugger, "*has a stride*", "print backwards(2)@2");
    debugger_fails(debugger, "*short section*", "print regions(1)@2");
}

static void check_fortran_logic(Debugger *debugger)
{
    assert_groups(debugger_ok(debugger, "print -j**2 + 010 + 0.5_dp"), "0-2=1.5");
    assert_groups(debugger_ok(debugger, "print i==0.and.j==0 .eqv. .false."), "0-2=.TRUE.");
    assert_groups(debugger_ok(debugger, "print rank /= 1 .and. v%%w(2) == 6 .and. line(v%%n) == 2"),
                  "0,2=.TRUE.;1=.FALSE.");
    assert_groups(debugger_ok(debugger, "print allocated(never) .and. never(1) > 0 .OR. i == 1"),
                  "0-2=.TRUE.");
    assert_groups(debugger_ok(debugger, "print p%%label == 'ab' .and. \"a \" == p%%label(1:1)"),
                  "0-2=.TRUE.");
    assert_groups(debugger_ok(debugger, "print trim(p%%label) /= regions(1)%%p%%label"),
                  "0-2=.TRUE.");
}

/* Each condition first holds at the turn after the one before. */
static void check_fortran_conditions(Debugger *debugger)
{
    static const char *const conditions[] = {
        "rank < 3 .and. o%q(1) == 2", "o%q(2) == 2 .and. o%size == 5",
        "current == 4 .and. o%s == 4", "name == 'turn5' .and. o%title == 'survey'",
        "sum(o%q) > 20"};
    int line = test_line("modules.f90", "SURVEY");
    debugger_ok(debugger, "[2] trace modules.f90:%d turn if current == 5", line);
    for (guint i = 0; i < G_N_ELEMENTS(conditions); i++) {
        debugger_ok(debugger, "tbreak modules.f90:%d if %s", line, conditions[i]);
        debugger_ok(debugger, "continue");
        g_autofree char *turn = g_strdup_printf("0-2=%u", i + 2);
        assert_groups(debugger_ok(debugger, "print turn"), turn);
        assert_groups(debugger_ok(debugger, "print o%%q(1)"), turn);
    }
    assert_groups(debugger_ok(debugger, "print o%%n"), "0-2=2");
    assert_json_like(debugger_ok(debugger, "print o"), "groups.0.value",
                     "*size = 5*patches(2)%h*= (2, 3)*");
    assert_json_like(debugger_await(debugger, "tracepoint", "*"), "values.*.value", "5");
    debugger_ok(debugger, "[0] watch done if o%%w(2) == 6 .and. o%%q(1) == 8");
    debugger_ok(debugger, "[0] continue");
    assert_groups(debugger_ok(debugger, "[0] print done"), "0=8");
    debugger_ok(debugger, "delete");
    debugger_fails(debugger, "No symbol*", "break modules.f90:%d if nothing%%n > 0", line);
}

static void fortran_is_read_as_it_is_written(Test *test)
{
    Debugger *debugger = stop_when_ready(test, "modules.f90", "");
    check_fortran_names(debugger);
    check_fortran_arrays(debugger);
    check_fortran_logic(debugger);

    int old = test_line("modules.f90", "OLD");
    int relax = test_line("modules.f90", "RELAX");
    debugger_ok(debugger, "tbreak modules.f90:%d if q(3) == 1 .and. r(2) == 6", old);
    debugger_ok(debugger, "continue");
    assert_groups(debugger_ok(debugger, "print q(2)"), "0-2=0");
    check_fortran_conditions(debugger);
    debugger_ok(
        debugger,
        "tbreak modules.f90:%d if X(k) == 4 .and. step > 7 .and. y(2,1) == 2 .and. rank < 3",
        relax);
    debugger_ok(debugger, "continue");
    assert_groups(debugger_ok(debugger, "print k"), "0-2=3");
    assert_groups(debugger_ok(debugger, "compare y"), "0-1=((4, 2) (8, 6));2=((4, 2) (10, 6))");
    debugger_ok(debugger, "set var x(1) = 80");
    debugger_ok(debugger, "[0] watch x(2) if step == 11");
    debugger_ok(debugger, "[0] continue");
    assert_groups(debugger_ok(debugger, "[0] print x"), "0=(80, 4, 4, 2)");
    debugger_ok(debugger, "delete");
    debugger_ok(debugger, "[0] set var k = 5");
    assert_groups(debugger_ok(debugger, "[0] call isnan(k = k + 1)"), "0=.FALSE.");
    assert_groups(debugger_ok(debugger, "[0] print k"), "0=6");
}

static Debugger *log_gdb_until_ready(Test *test, const char *source)
{
    const char *script = "#!/bin/bash\nexec gdb \"$@\" < <(exec tee -a commands 2>&-)\n";
    g_assert_true(g_file_set_contents("logged-gdb", script, -1, NULL));
    g_assert_cmpint(g_chmod("logged-gdb", 0755), ==, 0);
    Debugger *debugger =
        debugger_launch(test, "--gdb ./logged-gdb", 1, test_program(test, source, ""));
    debugger_ok(debugger, "tbreak %s:%d", source, test_line(source, "READY"));
    debugger_ok(debugger, "continue");
    return debugger;
}

static guint count_in_gdbs_log(Test *test, Debugger *debugger, const char *text)
{
    /* tee has logged a command by the time that it passes on the next. */
    debugger_ok(debugger, "print rank");
    g_auto(GStrv) pieces = g_strsplit(test_read_file(test, "commands"), text, 0);
    return g_strv_length(pieces) - 1;
}

static void an_arrays_bounds_are_read_once_for_all_its_elements(Test *test)
{
    Debugger *debugger = log_gdb_until_ready(test, "modules.f90");
    assert_json(debugger_ok(debugger, "expand backwards"), "variables.*.groups.0.value", "8;6;4;2");
    g_assert_cmpuint(count_in_gdbs_log(test, debugger, "\", lbound(backwards,1)"), ==, 1);
}

static void a_component_is_named_once_for_all_its_bounds(Test *test)
{
    Debugger *debugger = log_gdb_until_ready(test, "components.f90");
    assert_json_like(debugger_ok(debugger, "print window"), "groups.0.value",
                     "( view(1:2,1:2) = ((3, 1) (6, 4)) )");
    g_assert_cmpuint(count_in_gdbs_log(test, debugger, "&((window)%view)"), ==, 1);
    g_assert_cmpuint(count_in_gdbs_log(test, debugger, "ubound((window)"), ==, 0);
}

static void check_references(Debugger *debugger)
{
    assert_groups(debugger_ok(debugger, "compare seventh"), "0-1=0.1;2=1.1");
    assert_groups(debugger_ok(debugger, "compare --if is_odd seventh"), "2=1.1");
    assert_groups(debugger_ok(debugger, "[2] print view"), "2={number = 2, id = 1}");
    assert_groups(debugger_ok(debugger, "print *unbound"), "0-2={number = @0x0, id = 0}");
    assert_json(debugger_ok(debugger, "compare tied"), "not_compared.*", "its references");
}

static void containers_are_read_without_calls(Test *test)
{
    Debugger *debugger = stop_when_ready(test, "containers.cc", "");
    assert_groups(debugger_ok(debugger, "print counts[0]"), "0=0;1=1;2=2");
    assert_groups(debugger_ok(debugger, "print rows[1][1] + row_pointer->size()"), "0-2=4");
    assert_groups(debugger_ok(debugger, "print row_pointer[1]"), "0-2={2, 3}");
    assert_json(debugger_ok(debugger, "compare rows"), "groups.*.ranks", "0-2");
    assert_groups(debugger_ok(debugger, "print empty"), "0-2={}");
    assert_groups(debugger_ok(debugger, "print pair"), "0-1={0.1, 2};2={0.1, 1}");
    assert_groups(debugger_ok(debugger, "compare weights"), "0-1={1, 2};2={1, 3}");
    assert_groups(debugger_ok(debugger, "print weights[1] + weights.size()"), "0-1=4;2=5");
    assert_groups(debugger_ok(debugger, "print mesh.name"), "0-2=\"mesh\"");
    assert_groups(debugger_ok(debugger, "print table"),
                  "0-2=std::map with 1 element = {[1] = 0.1}");
    json_t *result = debugger_ok(debugger, "compare mesh");
    assert_json_like(result, "groups.0.value", "{id = 7, x[50] = *");
    assert_json(result, "groups.1.ranks,differing,first_diff", "2,1,x[7]");
    debugger_fails(debugger, "*is cyclic*", "[0] compare ring");
    assert_json(debugger_ok(debugger, "group one where counts[0] == 1"), "groups.0.ranks", "1");
    check_references(debugger);

    debugger_ok(debugger, "set var counts[2] = 6");
    debugger_ok(debugger, "tbreak containers.cc:%d if counts[1] == 2 && counts.size() == 3",
                test_line("containers.cc", "ADVANCE"));
    debugger_ok(debugger, "continue");
    assert_groups(debugger_ok(debugger, "print i"), "0-2=2");
    debugger_ok(debugger, "[0] watch counts[1] if counts[1] == 4");
    debugger_ok(debugger, "[0] continue");
    assert_groups(debugger_ok(debugger, "[0] print counts"), "0={0, 4, 6}");
    debugger_ok(debugger, "[1] up");
    debugger_ok(debugger, "[1] watch second");
    debugger_ok(debugger, "[1] continue");
    assert_groups(debugger_ok(debugger, "[1] print counts"), "1={1, 3, 6}");
}

static void an_optimised_build_says_what_it_lacks(Test *test)
{
    Debugger *debugger = debugger_launch(test, "", 2, test_program(test, "values.c", "-O2"));
    debugger_fails(debugger, "*optimised out*", "compare third");
    assert_groups(debugger_ok(debugger, "compare nodes[0].cell"), "0-1={0, 0, 0}");
}

static void so_does_one_that_has_lost_a_strings_length(Test *test)
{
    Debugger *debugger = debugger_launch(
        test, "", 2,
        test_program(test, "lost_length.f90", "-O2 -fno-inline -fno-ipa-sra -fno-ipa-cp"));
    debugger_ok(debugger, "break lost_length.f90:%d", test_line("lost_length.f90", "LOST"));
    for (guint call = 0; call < 2; call++) {
        debugger_ok(debugger, "continue");
        debugger_fails(debugger, "*optimised out*", "print label");
        assert_json_like(debugger_ok(debugger, "info args"), "variables.0.name,groups",
                         "label,*optimized out*");
        debugger_ok(debugger, "outliers");
    }
}

static void allocatable_components_are_followed_or_named(Test *test)
{
    Debugger *debugger = stop_when_ready(test, "components.f90", "");
    json_t *same = debugger_ok(debugger, "compare same");
    assert_groups(same, "0-2=( weight = 0.1, label = 'abc', next = 0x0 )");
    g_assert_null(json_object_get(same, "not_compared"));
    assert_json(debugger_ok(debugger, "compare freed"), "groups.*.ranks", "0-2");
    assert_json(debugger_ok(debugger, "compare odd"), "groups.1.fields.*.name,value",
                "weight,3;label,'abd'");
    assert_json(debugger_ok(debugger, "compare chain"), "not_compared.*", "next");
    assert_json(debugger_ok(debugger, "compare chain%%next"), "groups.1.ranks", "2");
    /* gdb 18 reads them in an array too. */
    json_t *pair = debugger_ok(debugger, "compare pair");
    if (json_object_get(pair, "not_compared"))
        assert_json(pair, "not_compared.*", "(1:2)%weight;(1:2)%label;(1:2)%next");
    else
        assert_json_like(pair, "groups.0.value", "*(1)%weight = 0.1, (1)%label = 'abc'*");

    json_t *listed = debugger_ok(debugger, "compare outer");
    assert_json(listed, "groups.1.fields.*.name", "inner%names%id");
    assert_json(listed, "not_compared.*", "inner%names%list;inner%more");
    assert_json_like(listed, "groups.0.value",
                     "*id = 1*list = *tag = 'tag '*grid*h = *link = 0x0*title = 0x0*rule = 0x0*");
    debugger_fails(debugger, "*does not describe*", "print outer%%inner%%list");
}

static void an_argument_that_keeps_its_value_is_listed_once(Test *test)
{
    Debugger *debugger =
        debugger_launch(test, "", 1, test_program(test, "containers.cc", "-O1 -fno-inline"));
    debugger_ok(debugger, "tbreak containers.cc:advance");
    debugger_ok(debugger, "continue");
    assert_json(debugger_ok(debugger, "info args"), "variables.*.name", "counts;steps");
}

static json_t *find_variable(json_t *result, const char *name)
{
    json_t *variables = json_object_get(result, "variables");
    for (gsize i = 0; i < json_array_size(variables); i++) {
        json_t *variable = json_array_get(variables, i);
        if (g_str_equal(json_string_value(json_object_get(variable, "name")), name))
            return variable;
    }
    return NULL;
}

static void other_commands_follow_them_too(Test *test)
{
    Debugger *debugger = debugger_launch(test, "", 3, test_program(test, "components.f90", ""));
    int line = test_line("components.f90", "READY");
    debugger_ok(debugger, "trace components.f90:%d odd", line);
    debugger_ok(debugger, "break components.f90:%d", line);
    debugger_ok(debugger, "continue");
    assert_json(
        debugger_events(debugger, "tracepoint"), "*.values.0.value",
        "{weight = 0.1, label = 'abc', next = 0x0};{weight = 3, label = 'abd', next = 0x0}");
    assert_groups(debugger_ok(debugger, "[2] print odd"),
                  "2=( weight = 3, label = 'abd', next = 0x0 )");

    debugger_fails(debugger, "*not allocated, or not associated*", "print odd%%next");
    debugger_fails(debugger, "*not allocated*", "print freed%%label");
    g_autofree char *members = command_render(debugger_ok(debugger, "expand odd"));
    assert_like(members, "*next  [0-2]  It is not allocated*");

    json_t *locals = debugger_ok(debugger, "info locals");
    assert_groups(find_variable(locals, "odd"), "0-1=( weight = 0.1, label = 'abc', next = 0x0 );"
                                                "2=( weight = 3, label = 'abd', next = 0x0 )");
    assert_json(find_variable(locals, "freed"), "groups.*.ranks", "0-2");
    assert_groups(find_variable(locals, "blank"), "0-2=( weight = 0x0, label = '', next = 0x0 )");
    assert_groups(find_variable(locals, "alone"), "0-2=0.5");

    json_t *outliers = debugger_ok(debugger, "outliers");
    assert_json(find_variable(outliers, "odd%weight"), "ranks", "2");
    assert_json(find_variable(outliers, "odd%label"), "ranks", "2");
    assert_json(find_variable(outliers, "outer%inner%names%id"), "ranks", "2");
    assert_json(find_variable(outliers, "missing"), "ranks", "2");
    g_assert_null(find_variable(outliers, "freed%_label_length"));
}

static void an_openmp_region_has_its_procedures_arguments(Test *test)
{
    Debugger *debugger = debugger_launch(test, "", 3, test_program(test, "region.f90", "-fopenmp"));
    /* That turn falls to the second thread, on whose stack the procedure is not. */
    debugger_ok(debugger, "tbreak region.f90:%d if i == 2", test_line("region.f90", "READY"));
    debugger_ok(debugger, "continue");
    assert_groups(debugger_ok(debugger, "compare factor"), "0-1=0.5;2=1.5");
    assert_groups(debugger_ok(debugger, "compare title"), "0-1='abc';2='abd'");
    assert_groups(debugger_ok(debugger, "compare object%%id"), "0-1=0;2=1");
    assert_groups(debugger_ok(debugger, "compare plain"), "0-1=( id = 0 );2=( id = 1 )");
    assert_json(debugger_ok(debugger, "compare table"), "groups.1.ranks,bounds,first_diff",
                "2,(1:2,0:2),(2,2)");
    assert_groups(debugger_ok(debugger, "print table(i, n) + field(i)"), "0-1=13;2=14");
    assert_groups(debugger_ok(debugger, "print scratch"), "0-2=(2, 2)");

    json_t *locals = debugger_ok(debugger, "info locals");
    assert_groups(find_variable(locals, "title"), "0-1='abc';2='abd'");
    assert_groups(find_variable(locals, "object"), "0-2=<a class object: use print>");

    debugger_fails(debugger, "*does not describe*", "print words");
    debugger_fails(debugger, "*does not describe*", "print notes");
    debugger_ok(debugger, "thread 1");
    debugger_fails(debugger, "*does not describe*", "print words");
    assert_json(debugger_ok(debugger, "outliers"), "errors.*", "");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    TEST_ADD("/languages", fortran_is_read_as_it_is_written, ON_OPENMPI | IN_EACH_GDB_MODE);
    TEST_ADD("/languages", an_arrays_bounds_are_read_once_for_all_its_elements, ON_OPENMPI);
    TEST_ADD("/languages", a_component_is_named_once_for_all_its_bounds, ON_OPENMPI);
    TEST_ADD("/languages", containers_are_read_without_calls, ON_OPENMPI | IN_EACH_GDB_MODE);
    TEST_ADD("/languages", an_optimised_build_says_what_it_lacks, ON_OPENMPI);
    TEST_ADD("/languages", so_does_one_that_has_lost_a_strings_length, ON_OPENMPI);
    TEST_ADD("/languages", allocatable_components_are_followed_or_named, ON_OPENMPI);
    TEST_ADD("/languages", other_commands_follow_them_too, ON_OPENMPI);
    TEST_ADD("/languages", an_openmp_region_has_its_procedures_arguments, ON_OPENMPI);
    TEST_ADD("/languages", an_argument_that_keeps_its_value_is_listed_once, ON_OPENMPI);
    return g_test_run();
}
