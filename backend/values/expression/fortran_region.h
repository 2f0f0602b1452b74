/* gfortran makes a function of each OpenMP region, and describes only some of its procedure's
 * variables there. */
#pragma once

#include "backend/values/scope.h"

/* How the convenience variables begin that stand for those. Each keeps one type. */
#define REGION_ALIAS "$rankdbg_shared_"

/* What to give gdb for a variable: its name, unless gdb would misread that in the scope's region.
 */
char *fortran_region_name(const Scope *scope, const char *name, GError **error);
