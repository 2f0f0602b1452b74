/* What kind of value an expression has, from gdb's description of its type. */
#pragma once

#include "backend/values/scope.h"
#include "common/numbers/shape.h"

typedef enum {
    TYPE_OTHER, /* only gdb can show it: a string, a std::map, a function; or it has no type */
    TYPE_SCALAR,
    TYPE_ARRAY,
    TYPE_RECORD,
    TYPE_LIBRARY, /* a class of C++'s library whose members we know */
} TypeKind;

typedef struct {
    const char *name; /* how gdb's description starts */
    const char *data; /* the member that has the elements, or the value */
    /* These are forms for syntax_fill. */
    const char *size;    /* the number of elements, or NULL */
    const char *proof;   /* an expression that is valid for this class alone */
    gboolean is_on_heap; /* `data` is a pointer */
    gboolean is_text;
} LibraryClass;

/* The list ends with a NULL name. */
extern const LibraryClass library_classes[];

typedef struct {
    TypeKind kind;
    ElementKind element; /* of a scalar */
    gboolean is_single;  /* a float, or a complex number of two */
    gboolean is_char;
    /* The other members describe what it refers to. In Fortran, an argument of a procedure is one
     * inside an OpenMP region. */
    gboolean is_reference;
    guint axis_count;        /* of an array; always 1 in C */
    gboolean is_allocatable; /* and so has no stride */
    gboolean is_polymorphic; /* gfortran's wrapper for a CLASS, whose _data is the object */
    /* A Fortran string whose length is optimised out. Asked for its value over MI, gdb 13.1 and
     * 18.1 never return, or make one up. */
    gboolean lacks_length;
    gboolean is_undescribed; /* see nameless_type.h */
    const LibraryClass *library;
} Type;

/* What a reference refers to, as a form for syntax_fill. */
#define REFERENT "*(&(@))"

#define LENGTH_IS_UNKNOWN                                                                          \
    "The length of that string is optimised out, or not known here. Compile with -O0 or -Og."

/* The scope must have a frame. */
Type type_of(const Scope *scope, const char *expression);
/* Like place_evaluate, which gives only the address of a reference. */
GdbCall *type_evaluate(const Scope *scope, Type type, const char *expression);
