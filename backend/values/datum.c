#include "backend/values/datum.h"

#include "backend/values/fields.h"
#include "backend/values/value_text.h"
#include "common/error.h"

/* What gdb says of a Fortran string of no length. */
#define NO_LENGTH "Invalid number 0 of repetitions"

struct Datum {
    Place place;
    gboolean is_fortran, hides_addresses;
    GPtrArray *fields;
    GPtrArray *calls; /* one for each field */
    GPtrArray *parts;
};

static void free_part(gpointer data)
{
    Part *part = data;
    g_free(part->name);
    g_free(part->array);
    g_free(part->text);
    g_free(part);
}

static guint count_integers(const Field *field)
{
    return 1 + INTEGERS_PER_AXIS * field->shape.axis_count;
}

/* NULL if gdb must not be asked. */
static GdbCall *ask_field(const Scope *scope, const Field *field)
{
    if (field->integers)
        return scope_send_integers(scope, field->integers, count_integers(field));
    if (field->target)
        return place_evaluate(scope->place, field->target);
    return field->type.lacks_length ? NULL : type_evaluate(scope, field->type, field->expression);
}

Datum *datum_ask(const Scope *scope, const char *expression, DatumFlags flags)
{
    Datum *datum = g_new(Datum, 1);
    *datum = (Datum){scope->place,
                     scope->is_fortran,
                     (flags & DATUM_HIDE_ADDRESSES) != 0,
                     fields_list(scope, expression),
                     gdb_calls_new(),
                     g_ptr_array_new_with_free_func(free_part)};
    for (guint i = 0; i < datum->fields->len; i++)
        g_ptr_array_add(datum->calls, ask_field(scope, datum->fields->pdata[i]));
    return datum;
}

gboolean datum_is_all_asked(const Datum *datum)
{
    for (guint i = 0; i < datum->fields->len; i++) {
        const Field *field = datum->fields->pdata[i];
        if (field->integers || field->target)
            return FALSE;
    }
    return TRUE;
}

void datum_free(Datum *datum)
{
    if (!datum)
        return;
    g_ptr_array_unref(datum->fields);
    g_ptr_array_unref(datum->calls);
    g_ptr_array_unref(datum->parts);
    g_free(datum);
}

static Part *add_part(Datum *datum, const char *name)
{
    Part *part = g_new0(Part, 1);
    part->name = g_strdup(name);
    g_ptr_array_add(datum->parts, part);
    return part;
}

static gboolean check_presence(const char *text, GError **error)
{
    static const struct {
        const char *text, *reason;
    } absences[] = {
        {"<optimized out>", "The value is optimised out here. Compile with -O0 or -Og."},
        {"(<optimized out>, <optimized out>)",
         "The value is optimised out here. Compile with -O0 or -Og."},
        {"<synthetic pointer>", "The pointer is optimised out here. Compile with -O0 or -Og."},
        {"<not allocated>", "The array is not allocated."},
        {"<not associated>", "The pointer is not associated."},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(absences); i++) {
        if (g_str_equal(text, absences[i].text))
            return error_set(error, "%s", absences[i].reason);
    }
    return !g_str_has_prefix(text, "<error") || error_set(error, "gdb cannot read it: %s", text);
}

/* Fortran follows its pointers unasked, so gdb's complaint of a null one needs explaining. */
static const char *explain_failure(const Datum *datum, const char *message)
{
    if (datum->is_fortran && g_str_has_prefix(message, NO_LENGTH))
        return STRING_IS_ABSENT;
    if (datum->is_fortran &&
        g_regex_match_simple("^Cannot access memory at address 0x\\w{1,3}$", message, 0, 0))
        return "It is not allocated, or not associated.";
    return message;
}

static gboolean add_text(Datum *datum, const Field *field, GdbCall *call, GError **error)
{
    if (field->is_too_large)
        return error_set(error, "Elements with strings or allocatable components are read one by "
                                "one, and only so many. Ask for a short section, such as a(1:4).");
    if (!call)
        return error_set(error, LENGTH_IS_UNKNOWN);
    gboolean is_whole = !*field->name;
    if (is_whole && field->type.is_undescribed)
        return error_set(
            error,
            "The compiler does not describe that array of strings. Have the program write it out.");
    g_autoptr(GError) failure = NULL;
    const char *text = mi_get_text(gdb_call_wait(call, &failure), "value");
    if (failure && g_str_has_suffix(failure->message, "has been optimized out"))
        text = "<optimized out>";
    if (!text)
        return error_set(error, "%s",
                         failure ? explain_failure(datum, failure->message) : "gdb gave no value.");
    if (is_whole && !check_presence(text, error))
        return FALSE;

    if (strlen(text) > MAX_PRINTED_ELEMENTS && strstr(text, "..."))
        return error_set(error,
                         "It has more than %d elements that only gdb can read, or is cyclic or not "
                         "yet constructed. Ask for a part of it.",
                         MAX_PRINTED_ELEMENTS);

    const Type *type = &field->type;
    gboolean is_scalar = type->kind == TYPE_SCALAR && !field->integers;
    Part *part = add_part(datum, field->name);
    part->is_pointer = is_scalar && type->element == ELEMENT_POINTER;
    part->text = value_text_tidy(
        text, (type->is_single ? TIDY_SINGLE : 0) |
                  (datum->hides_addresses && !(is_whole && is_scalar) ? TIDY_HIDE_ADDRESSES : 0));
    /* gdb shows an int8_t or a uint8_t as a character too. */
    char *character = is_scalar && !type->is_char ? strstr(part->text, " '") : NULL;
    if (character)
        *character = '\0';
    part->is_number = !part->is_pointer && value_text_number(part->text, &part->number);
    part->is_real = part->is_number && type->element == ELEMENT_REAL;
    if (part->is_real && type->is_single)
        part->number = (float)part->number;
    return TRUE;
}

static gboolean set_axes(Array *array, const Field *field, const gint64 *integers, GError **error)
{
    for (gsize i = 0; i < array->shape.axis_count; i++) {
        const gint64 *axis = integers + i * INTEGERS_PER_AXIS;
        gint64 steps = (gint64)((guint64)axis[1] - (guint64)axis[0]);
        if (steps < (field->is_artificial ? 0 : -1))
            return error_set(error, "An array cannot have %" G_GINT64_FORMAT " elements.",
                             steps + 1);
        array->shape.axes[i] = (Axis){axis[0], (guint64)steps + 1};
        array->strides[i] = array->shape.is_fortran ? axis[2] / MAX(steps, 1) : axis[2];
        /* gdb gave the lowest address: see fortran_array.h. */
        if (axis[2] < 0)
            array->address -= (guint64)axis[2];
    }
    return shape_is_valid(&array->shape) ||
           error_set(error, "The array is larger than any memory. Check its length.");
}

/* NULL if the array is not a string, but bytes. */
static char *read_string(const Array *array)
{
    g_autoptr(GBytes) bytes = shape_count(&array->shape) <= BLOCK_ELEMENTS
                                  ? array_read(array, 0, BLOCK_ELEMENTS, NULL)
                                  : NULL;
    return bytes ? value_text_of_string(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes))
                 : NULL;
}

/* For an array that is in a register, optimised out, empty or not allocated. */
static gboolean add_array_as_text(Datum *datum, const Field *field, GError **error)
{
    const GPtrArray *parts = datum->parts;
    if (parts->len > 0 && g_str_equal(((Part *)parts->pdata[parts->len - 1])->name, field->name))
        return TRUE; /* with another member of its elements */
    g_autoptr(GdbCall) call = place_evaluate(datum->place, field->expression);
    return add_text(datum, field, call, error);
}

static gboolean add_array(Datum *datum, const Field *field, GdbCall *call, GError **error)
{
    gint64 integers[1 + INTEGERS_PER_AXIS * MAX_AXES];
    if (!scope_wait_integers(call, integers, count_integers(field), NULL) ||
        (field->shape.is_fortran && integers[0] == 0))
        return add_array_as_text(datum, field, error);

    g_autofree Array *array = g_new(Array, 1);
    *array = (Array){field->shape, datum->place.inferior, .address = (guint64)integers[0]};
    if (!set_axes(array, field, integers + 1, error))
        return FALSE;
    char *string = field->may_be_string ? read_string(array) : NULL;
    if (string)
        add_part(datum, field->name)->text = string;
    else
        add_part(datum, field->pattern)->array = g_steal_pointer(&array);
    return TRUE;
}

/* A component that leads nowhere is shown as the pointer that it is. */
static gboolean add_target(Datum *datum, const Field *field, GdbCall *call, GError **error)
{
    g_autoptr(GError) failure = NULL;
    const char *text = mi_get_text(gdb_call_wait(call, &failure), "value");
    if (text && check_presence(text, NULL))
        return add_text(datum, &(Field){field->name, .type = field->target_type}, call, error);
    g_autoptr(GdbCall) pointer = place_evaluate(datum->place, field->expression);
    const char *address = mi_get_text(gdb_call_wait(pointer, NULL), "value");
    if (failure && g_str_has_prefix(failure->message, NO_LENGTH) && address &&
        !g_str_equal(address, "0x0")) {
        add_part(datum, field->name)->text = g_strdup("''");
        return TRUE;
    }
    return add_text(datum, field, pointer, error);
}

static gboolean add_field(Datum *datum, const Field *field, GdbCall *call, GError **error)
{
    if (field->target)
        return add_target(datum, field, call, error);
    return (field->integers ? add_array : add_text)(datum, field, call, error);
}

GPtrArray *datum_wait(Datum *datum, GError **error)
{
    for (guint i = 0; i < datum->fields->len; i++) {
        if (!add_field(datum, datum->fields->pdata[i], datum->calls->pdata[i], error))
            return NULL;
    }
    return datum->parts;
}
