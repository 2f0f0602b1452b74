/* Applies what gdb announces to a Tracer, which is the observer's data. */
#pragma once

#include "mi/gdb.h"

extern const GdbObserver tracer_observer;
