/* rankdbg-agent, which rankdbg and its probes start on each node. */
#include "backend/agent.h"
#include "backend/profile/collector.h"
#include "common/system/warning_signals.h"
#include "target/warden.h"

#include <stdlib.h>

int main(G_GNUC_UNUSED int argc, char **argv)
{
    warning_signals_ignore();
    if (g_str_equal(argv[0], WARDEN_NAME)) {
        warden_run();
        return EXIT_SUCCESS;
    }
    g_autoptr(GError) error = NULL;
    if (collector_is_wanted() ? collector_run(argv, &error) : agent_run(argv, &error))
        return EXIT_SUCCESS;
    g_printerr("rankdbg-agent on %s: %s\n", g_get_host_name(), error->message);
    return EXIT_FAILURE;
}
