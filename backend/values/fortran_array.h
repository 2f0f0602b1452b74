/* Expressions that make gdb find the right elements of a Fortran array.
 *
 * gdb 13.1 keeps an array with a negative stride by its lowest address, yet subscripts it as if
 * that were the first element's. It does tell the stride, and it reverses a whole axis rightly. */
#pragma once

#include "backend/values/scope.h"

/* Axes are numbered from 1, as they are written. The caller frees each result. */

/* The element at every lower bound; or, given an axis, a section at the upper bound of that one. */
char *fortran_corner(const char *array, guint axis_count, guint far_axis);
/* An axis's lower bound, upper bound, and the bytes from the one's element to the other's. */
char *fortran_axis_integers(const char *array, guint axis_count, guint axis);

/* The element or section array(subscripts), whatever the strides are. */
char *fortran_subscript(const Scope *scope, const char *array, char **subscripts);
