/* Fortran's names. gdb takes a library's symbol before a module's variable of the same name, and
 * does not look in modules that the procedure has no USE for. */
#pragma once

#include "backend/values/scope.h"

/* What gdb is to be given for a bare `name` in lower case, such as "state::step". `has_arguments`
 * says that a bracket follows it. The caller frees it. */
char *fortran_name_resolve(const Scope *scope, const char *name, gboolean has_arguments,
                           GError **error);

/* Whether a resolved name, or a designator in a frame, may be an array with a negative stride. */
gboolean fortran_name_may_be_reversed(const Scope *scope, const char *name);
