/* Ends the keeper's descendants. The keeper is a subreaper, so none of them can get away. */
#pragma once

/* Once the launcher has ended: gives what a script has left in the background, as in `> >(gzip)`,
 * time to finish. Returns at once if a rank's process is left, since that job is not over. */
void teardown_await_stragglers(void);
/* Ends all but the agents and their gdbs, and removes the ranks' shared memory. Launchers get the
 * chance to end their ranks on other hosts and to remove their own files. */
void teardown_job(void);
/* Gives the agents time to leave by themselves, and reaps everything. */
void teardown_agents(void);
