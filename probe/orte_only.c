/* Makes a library of orte_output.c that stays in the launcher, for jobs without the probe. */
#include "probe/environment.h"

#include <dlfcn.h>

__attribute__((constructor)) static void leave_environment(void)
{
    static Settings settings;
    Dl_info library;
    /* `env` and the like may come before the launcher. */
    if (dlsym(RTLD_DEFAULT, "orte_init") && dladdr(&settings, &library) &&
        environment_read(&settings, library.dli_fname))
        environment_restore(&settings);
}
