#include "backend/values/fields.h"

#include "backend/values/expression/fortran_array.h"
#include "backend/values/expression/fortran_name.h"
#include "backend/values/expression/fortran_region.h"
#include "common/syntax.h"

/* Each field costs a gdb command for each rank. With more, gdb shows the structure as a whole. */
#define MAX_FIELDS 1000

/* How far the taking apart has come. */
typedef struct {
    const char *expression, *pattern;
    /* Within an array: the outermost one's name and expression, and all the axes so far. */
    const char *array_name, *array_expression, *integers;
    guint axis_count;
    gboolean is_artificial;
} Way;

typedef struct {
    const Scope *scope;
    GPtrArray *fields;
} Lister;

/* These fail within an array, on what is not a number that lies inside its element. */
static gboolean add_value(const Lister *lister, Way way);

static void free_field(gpointer data)
{
    Field *field = data;
    g_free(field->name);
    g_free(field->expression);
    g_free(field->target);
    g_free(field->pattern);
    g_free(field->integers);
    g_free(field);
}

static Field *add_field(const Lister *lister, const char *name, const char *expression, Type type)
{
    Field *field = g_new(Field, 1);
    *field = (Field){g_strdup(name), g_strdup(expression), .type = type};
    g_ptr_array_add(lister->fields, field);
    return field;
}

static gboolean add_text(const Lister *lister, Way way, Type type)
{
    if (way.axis_count > 0)
        return FALSE;
    Field *field = add_field(lister, way.pattern, way.expression, type);
    /* A member that is not yet bound must not keep the others from being read. */
    if (type.is_reference && *way.pattern) {
        field->target = syntax_fill(REFERENT, way.expression);
        field->target_type = type;
    }
    return TRUE;
}

static gboolean add_elements(const Lister *lister, Way way, Type type)
{
    const Scope *scope = lister->scope;
    g_autofree char *size = scope_ask_type(scope, "output/d sizeof", way.expression);
    Shape shape = {type.element, size ? (guint)g_ascii_strtoull(size, NULL, 10) : 0,
                   .is_fortran = scope->is_fortran, .axis_count = way.axis_count};
    gboolean is_table_of_strings = type.is_char && way.axis_count > 1 && !strchr(way.pattern, '.');
    if (!shape_is_valid(&shape) || is_table_of_strings)
        return FALSE;
    Field *field = add_field(lister, way.array_name, way.array_expression, type);
    field->pattern = g_strdup(way.pattern);
    field->integers =
        g_strdup_printf(scope->is_fortran ? "loc(%s)%s" : "&%s%s", way.expression, way.integers);
    field->shape = shape;
    field->may_be_string = type.is_char && way.axis_count == 1 && !way.is_artificial &&
                           g_str_has_suffix(way.pattern, "]");
    field->is_artificial = way.is_artificial;
    return TRUE;
}

static char *format_subscripts(const Shape *shape, guint64 index)
{
    g_autofree char *marks = fortran_marks(0, shape->axis_count);
    return shape_index_text(shape, marks, index);
}

static gboolean refuse_elements(const Lister *lister, Way array)
{
    add_field(lister, array.pattern, array.expression, (Type){0})->is_too_large = TRUE;
    return TRUE;
}

/* gdb 13.1 shows every element of a Fortran array with the first one's allocatable components, so
 * an array of records is never left to it. */
static gboolean add_each_element(const Lister *lister, Way array, guint axis_count)
{
    if (array.is_artificial)
        return refuse_elements(lister, array);
    Shape shape = {.element_bytes = 1, .axis_count = axis_count};
    if (!fortran_read_bounds(lister->scope, array.expression, &shape))
        return add_text(lister, array, (Type){.kind = TYPE_OTHER});
    guint listed = lister->fields->len;
    for (guint64 i = 0; i < shape_count(&shape) && lister->fields->len < MAX_FIELDS; i++) {
        g_autofree char *index = format_subscripts(&shape, i);
        g_autofree char *inside = g_strndup(index + 1, strlen(index) - 2);
        g_auto(GStrv) subscripts = g_strsplit(inside, ",", 0);
        g_autofree char *element = fortran_subscript(lister->scope, array.expression, subscripts);
        g_autofree char *pattern = g_strconcat(array.pattern, index, NULL);
        add_value(lister, (Way){element, pattern, .integers = ""});
    }
    if (lister->fields->len < MAX_FIELDS)
        return TRUE;
    g_ptr_array_set_size(lister->fields, (gint)listed);
    return refuse_elements(lister, array);
}

/* Goes on to an array's first element. If its elements will not do, gdb shows the array. */
static gboolean add_array(const Lister *lister, Way array, const char *first, const char *marks,
                          const char *integers, guint axis_count)
{
    g_autofree char *pattern = g_strconcat(array.pattern, marks, NULL);
    g_autofree char *all_integers = g_strconcat(array.integers, integers, NULL);
    Way way = array;
    way.expression = first;
    way.pattern = pattern;
    way.integers = all_integers;
    way.axis_count += axis_count;
    if (array.axis_count == 0) {
        way.array_name = array.pattern;
        way.array_expression = array.expression;
    }
    guint listed = lister->fields->len;
    if (way.axis_count <= MAX_AXES && add_value(lister, way))
        return TRUE;
    g_ptr_array_set_size(lister->fields, (gint)listed);
    if (lister->scope->is_fortran && array.axis_count == 0 &&
        type_of(lister->scope, first).kind == TYPE_RECORD)
        return add_each_element(lister, array, axis_count);
    return add_text(lister, array, (Type){.kind = TYPE_OTHER});
}

static gboolean add_c_array(const Lister *lister, Way way, const char *first, const char *count)
{
    g_autofree char *marks = g_strdup_printf("[%c%c]", AXIS_MARK, 'a' + way.axis_count);
    g_autofree char *integers = g_strdup_printf(", 0, (long)(%s) - 1, sizeof(%s)", count, first);
    return add_array(lister, way, first, marks, integers, 1);
}

/* first@count */
static gboolean add_fortran_repeat(const Lister *lister, Way way, const char *first,
                                   const char *count)
{
    g_autofree char *marks = fortran_marks(0, 1);
    g_autofree char *integers =
        g_strdup_printf(", 1, (%s), ((%s) - 1) * sizeof(%s)", count, count, first);
    return add_array(lister, way, first, marks, integers, 1);
}

static gboolean add_declared_array(const Lister *lister, Way way)
{
    g_autofree char *first = syntax_fill("@[0]", way.expression);
    g_autofree char *count = syntax_fill("sizeof(@) / sizeof(@[0])", way.expression);
    return add_c_array(lister, way, first, count);
}

static gboolean add_fortran_array(const Lister *lister, Way way, Type type)
{
    g_autofree char *marks = fortran_marks(way.axis_count, type.axis_count);
    g_autofree char *axes = fortran_axes_integers(way.expression, type.axis_count);
    g_autofree char *integers = g_strconcat(", ", axes, NULL);
    g_autofree char *first = fortran_corner(way.expression, type.axis_count, 0);
    return add_array(lister, way, first, marks, integers, type.axis_count);
}

static gboolean add_library_class(const Lister *lister, Way way, Type type)
{
    const LibraryClass *class = type.library;
    if (class->is_text || (class->is_on_heap && way.axis_count > 0))
        return add_text(lister, way, type);
    g_autofree char *data = g_strconcat(way.expression, class->data, NULL);
    if (!class->is_on_heap) {
        way.expression = data;
        return add_value(lister, way);
    }
    g_autofree char *first = g_strconcat(data, "[0]", NULL);
    g_autofree char *count = syntax_fill(class->size, way.expression);
    return add_c_array(lister, way, first, count);
}

/* A reference, a static member, or an allocatable or pointer component lies elsewhere. */
static gboolean lies_inside(const Scope *scope, const char *member, const char *record)
{
    g_autofree char *test =
        scope->is_fortran
            ? g_strdup_printf("loc(%s) >= loc(%s) .and. loc(%s) < loc(%s) + sizeof(%s)", member,
                              record, member, record, record)
            : g_strdup_printf("(unsigned long)((char *)&%s - (char *)&%s) < sizeof(%s)", member,
                              record, record);
    g_autofree char *answer = scope_ask_type(scope, "output/d ", test);
    return g_strcmp0(answer, "1") == 0;
}

/* NULL if it cannot be named. The alias for a keyword holds for one element of an array only. */
static char *name_member(const Scope *scope, Way record, const char *name)
{
    if (!scope->is_fortran || !fortran_name_is_keyword(name))
        return g_strconcat(record.expression, scope->is_fortran ? "%" : ".", name, NULL);
    return record.axis_count == 0 ? fortran_name_component(scope, record.expression, name, NULL)
                                  : NULL;
}

/* The number or string that a component points to, or NULL. gfortran describes an allocatable
 * scalar as a pointer too. */
static char *name_target(const Scope *scope, Way record, const char *name, const char *pointer)
{
    g_autofree char *type = scope_ask_type(scope, "whatis ", pointer);
    if (!type ||
        !g_regex_match_simple(
            "^type = PTR TO -> \\( (integer|real|complex|logical|character)\\S* \\)$", type, 0, 0))
        return NULL;
    if (!strstr(type, "character*0 "))
        return syntax_fill("(*(@))", pointer);
    return fortran_name_is_keyword(name)
               ? NULL
               : fortran_name_component(scope, record.expression, name, NULL);
}

gboolean field_is_hidden_length(const char *name)
{
    return g_pattern_match_simple("_*_length", name);
}

static gboolean add_member(const Lister *lister, Way record, const char *name, Way member)
{
    const Scope *scope = lister->scope;
    if (scope->is_fortran && field_is_hidden_length(name))
        return TRUE;
    char *target = scope->is_fortran && record.axis_count == 0
                       ? name_target(scope, record, name, member.expression)
                       : NULL;
    if (!target)
        return add_value(lister, member);
    Field *field =
        add_field(lister, member.pattern, member.expression, type_of(scope, member.expression));
    field->target = target;
    field->target_type = type_of(scope, target);
    return TRUE;
}

static gboolean add_record(const Lister *lister, Way record, Type type)
{
    gboolean has_bit_fields;
    g_autoptr(GPtrArray) names =
        scope_list_members(lister->scope, record.expression, &has_bit_fields);
    if (names->len == 0 ||
        (!lister->scope->is_fortran && lister->fields->len + names->len > MAX_FIELDS) ||
        (has_bit_fields && record.axis_count > 0))
        return add_text(lister, record, type);
    const char *dot = lister->scope->is_fortran ? "%" : ".";
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *expression = name_member(lister->scope, record, names->pdata[i]);
        if (!expression)
            return add_text(lister, record, type);
        g_autofree char *pattern = g_strconcat(record.pattern, dot, names->pdata[i], NULL);
        Way way = record;
        way.expression = expression;
        way.pattern = pattern;
        if (way.axis_count > 0 && !lies_inside(lister->scope, expression, record.expression))
            return FALSE;
        if (!add_member(lister, record, names->pdata[i], way))
            return FALSE;
    }
    return TRUE;
}

static gboolean add_value(const Lister *lister, Way way)
{
    Type type = type_of(lister->scope, way.expression);
    switch (type.kind) {
    case TYPE_SCALAR:
        return way.axis_count > 0 ? add_elements(lister, way, type) : add_text(lister, way, type);
    case TYPE_ARRAY:
        return lister->scope->is_fortran ? add_fortran_array(lister, way, type)
                                         : add_declared_array(lister, way);
    case TYPE_RECORD:
        return add_record(lister, way, type);
    case TYPE_LIBRARY:
        return add_library_class(lister, way, type);
    default:
        return add_text(lister, way, type);
    }
}

static gboolean has_changeable_variable(const char *expression)
{
    for (const char *c = strchr(expression, '$'); c; c = strchr(c + 1, '$')) {
        if (!g_str_has_prefix(c, REGION_ALIAS))
            return TRUE;
    }
    return FALSE;
}

GPtrArray *fields_list(const Scope *scope, const char *expression)
{
    Lister lister = {scope, g_ptr_array_new_with_free_func(free_field)};
    Way way = {expression, "", .integers = ""};
    /* An assignment must happen once, and a convenience variable may change its type. */
    if (syntax_assigns(expression) || has_changeable_variable(expression)) {
        add_text(&lister, way, type_of(scope, expression));
        return lister.fields;
    }
    /* gdb would read all of p[0]@n just to tell its type. */
    g_auto(GStrv) operands = syntax_split(expression, '@');
    g_autofree char *first = syntax_fill("(@)", operands[0]);
    Type type = type_of(scope, first);
    way.is_artificial = g_strv_length(operands) == 2;
    if (way.is_artificial) {
        (scope->is_fortran ? add_fortran_repeat : add_c_array)(&lister, way, first, operands[1]);
    } else if (scope->is_fortran && type.element == ELEMENT_POINTER && *expression != '&') {
        g_autofree char *target = syntax_fill("(*@)", first);
        way.expression = target;
        add_value(&lister, way);
    } else if (operands[1] || type.kind == TYPE_SCALAR || type.kind == TYPE_OTHER ||
               type.lacks_length) {
        add_text(&lister, way, type);
    } else {
        way.expression = first;
        add_value(&lister, way);
    }
    return lister.fields;
}
