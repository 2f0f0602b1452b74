#include "backend/values/type.h"

#include "common/syntax.h"

const LibraryClass library_classes[] = {
    {"std::vector<", "._M_impl._M_start", "(@._M_impl._M_finish - @._M_impl._M_start)",
     "@._M_impl._M_end_of_storage - @._M_impl._M_start", TRUE, FALSE},
    {"std::array<", "._M_elems", "(sizeof(@._M_elems) / sizeof(@._M_elems[0]))", "&@._M_elems",
     FALSE, FALSE},
    {"std::valarray<", "._M_data", "@._M_size", "@._M_data + @._M_size", TRUE, FALSE},
    {"std::complex<", "._M_value", NULL, "&@._M_value", FALSE, FALSE},
    {"std::__cxx11::basic_string<", "._M_dataplus._M_p", "@._M_string_length", "@._M_string_length",
     TRUE, TRUE},
    {0},
};

static gboolean skip(const char **text, const char *prefix)
{
    gboolean is_there = g_str_has_prefix(*text, prefix);
    *text += is_there ? strlen(prefix) : 0;
    return is_there;
}

static Type parse_class(const char *name)
{
    for (const LibraryClass *row = library_classes; row->name; row++) {
        if (g_str_has_prefix(name, row->name) && !g_str_has_prefix(name, "std::vector<bool,"))
            return (Type){TYPE_LIBRARY, .library = row};
    }
    gboolean has_printer = g_str_has_prefix(name, "std::") || g_str_has_prefix(name, "__gnu_");
    return (Type){.kind = has_printer ? TYPE_OTHER : TYPE_RECORD};
}

static Type parse_c_scalar(const char *name)
{
    Type type = {TYPE_SCALAR, ELEMENT_SIGNED, .is_char = g_str_equal(name, "char")};
    if (g_str_has_prefix(name, "enum "))
        return type;
    if (strstr(name, "loat") || strstr(name, "double"))
        type.element = strstr(name, "omplex") ? ELEMENT_COMPLEX : ELEMENT_REAL;
    else if (strstr(name, "unsigned"))
        type.element = ELEMENT_UNSIGNED;
    else if (g_str_has_suffix(name, "ool"))
        type.element = ELEMENT_LOGICAL;
    type.is_single = g_str_has_suffix(name, "float");
    return type;
}

static Type parse_c(const char *description)
{
    const char *name = description;
    const char *declarator = strrchr(name, '}') ? strrchr(name, '}') : name;
    while (skip(&name, "const ") || skip(&name, "volatile "))
        continue;
    if (strstr(declarator, "(*["))
        return (Type){TYPE_ARRAY, .axis_count = 1};
    if (strstr(declarator, "(*"))
        return (Type){TYPE_SCALAR, .element = ELEMENT_POINTER};
    if (strchr(declarator, '(') || strstr(declarator, "[]") || strstr(declarator, "[0]"))
        return (Type){.kind = TYPE_OTHER};
    if (strchr(declarator, '['))
        return (Type){TYPE_ARRAY, .axis_count = 1};
    if (g_str_has_prefix(name, "char *"))
        return (Type){.kind = TYPE_OTHER};
    if (strchr(declarator, '*'))
        return (Type){TYPE_SCALAR, .element = ELEMENT_POINTER};
    if (skip(&name, "struct ") || skip(&name, "class ") || skip(&name, "union "))
        return parse_class(name);
    return parse_c_scalar(name);
}

static gboolean lacks_length(const char *description)
{
    return g_str_has_prefix(description, "character*(*)") ||
           g_str_equal(description, "character (*)");
}

static Type parse_fortran_array(const char *description, const char *bounds)
{
    Type type = {.kind = strchr(bounds, '*') ? TYPE_OTHER : TYPE_ARRAY, .axis_count = 1};
    type.is_char = g_str_has_prefix(description, "character"); /* gdb's type for a substring */
    type.lacks_length = lacks_length(description);
    type.is_allocatable = strstr(description, ", allocatable") != NULL;
    for (const char *c = bounds; *c; c++)
        type.axis_count += *c == ',';
    return type;
}

static Type parse_fortran(const char *description)
{
    static const struct {
        const char *name;
        ElementKind element;
    } scalars[] = {{"integer", ELEMENT_SIGNED},
                   {"real", ELEMENT_REAL},
                   {"complex", ELEMENT_COMPLEX},
                   {"logical", ELEMENT_LOGICAL},
                   {"PTR TO", ELEMENT_POINTER}};
    if (g_str_equal(description, "Type"))
        return (Type){TYPE_OTHER, .is_undescribed = TRUE};
    const char *bounds = strrchr(description, ' ');
    if (bounds && bounds[1] == '(' && g_str_equal(bounds + strspn(bounds, " (-0123456789:,*"), ")"))
        return parse_fortran_array(description, bounds);
    for (gsize i = 0; i < G_N_ELEMENTS(scalars); i++) {
        if (g_str_has_prefix(description, scalars[i].name))
            return (Type){TYPE_SCALAR, scalars[i].element,
                          .is_single = g_str_has_suffix(description, "=4)") ||
                                       g_str_has_suffix(description, "*4")};
    }
    return (Type){.kind = g_str_has_prefix(description, "Type") ? TYPE_RECORD : TYPE_OTHER,
                  .is_char = g_str_has_prefix(description, "character"),
                  .lacks_length = lacks_length(description),
                  .is_polymorphic = g_str_has_prefix(description, "Type __class_")};
}

/* Leaves the description of what a reference refers to. Returns whether it was one. */
static gboolean strip_reference(char *description)
{
    const char *referent = g_strchomp(description);
    if (skip(&referent, "REF TO -> ( ") && g_str_has_suffix(referent, " )")) {
        gsize length = strlen(referent) - strlen(" )");
        memmove(description, referent, length);
        description[length] = '\0';
        return TRUE;
    }
    char *to_array = strstr(description, "(&)[");
    if (to_array)
        memset(to_array, ' ', strlen("(&)"));
    gboolean is_reference = to_array || g_str_has_suffix(description, "&");
    for (gsize end = strlen(description); end > 0 && strchr("& ", description[end - 1]); end--)
        description[end - 1] = '\0';
    return is_reference;
}

Type type_of(const Scope *scope, const char *expression)
{
    static const char prefix[] = "type = ";
    /* Fortran has no typedefs to see through, and gdb 13.1 can crash as it lists components. */
    g_autofree char *answer =
        scope_ask_type(scope, scope->is_fortran ? "whatis " : "ptype/rmt ", expression);
    if (!answer || !g_str_has_prefix(answer, prefix))
        return (Type){.kind = TYPE_OTHER};
    char *description = answer + strlen(prefix);
    gboolean is_reference = strip_reference(description);
    Type type = scope->is_fortran ? parse_fortran(description) : parse_c(description);
    type.is_reference = is_reference;
    return type;
}

GdbCall *type_evaluate(const Scope *scope, Type type, const char *expression)
{
    g_autofree char *referent = type.is_reference ? syntax_fill(REFERENT, expression) : NULL;
    return place_evaluate(scope->place, referent ? referent : expression);
}
