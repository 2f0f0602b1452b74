/* All that the agent knows of the processor: where a function's integer arguments are on entry. */
#pragma once

#if defined(__x86_64__)
#define FIRST_ARGUMENT_REGISTER "$edi"
#define SECOND_ARGUMENT_REGISTER "$esi"
#elif defined(__aarch64__)
#define FIRST_ARGUMENT_REGISTER "$w0"
#define SECOND_ARGUMENT_REGISTER "$w1"
#elif defined(__powerpc64__)
#define FIRST_ARGUMENT_REGISTER "$r3"
#define SECOND_ARGUMENT_REGISTER "$r4"
#else
#error "Name this processor's argument registers here."
#endif
