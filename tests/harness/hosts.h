/* A cluster made of namespaces. Each host has its own network, host name, process ids and /dev/shm,
 * and they share the other files. Nothing outside the cluster can be reached from it. */
#pragma once

#include "tests/harness/test.h"

/* Moves the test to a host called "login", and adds the hosts "node1" to "nodeCOUNT", which the
 * test's launcher can then reach. Call it before anything else. It needs root. */
void hosts_create(Test *test, guint count);
