/* gfortran 12 gives a component `character(:), allocatable :: list(:)` an empty type with no name,
 * and an argument `character(*) :: list(:)` too. Over MI, gdb 13.1 crashes whenever it writes that
 * type in Fortran: for `whatis` of either, and for `ptype` or -var-list-children of the record. */
#pragma once

#include "backend/values/scope.h"

/* Both what gdb shows for the component's value, and the first line of its record's description. */
#define NAMELESS_MARK "<incomplete type>"

/* An answer in gdb's place to `whatis (X)` or `ptype (X)`, if gdb would crash; otherwise NULL. A
 * record's has a line "    Type TYPE :: NAME" for each component. The caller frees it. */
char *nameless_type_answer(const Scope *scope, const char *command);
