/* Between the front end (mpir/launch/keeper.h) and the program rankdbg-keeper.
 *
 * Its arguments are the numbers of two descriptors, and then the launcher's line. Fixed numbers
 * could be among those that the user's shell has opened for the job.
 *
 * The first is a SOCK_SEQPACKET socket, on which the keeper sends two ints: the launcher's pid, and
 * later its status. The front end sends single bytes: a signal for the launcher,
 * KEEPER_OUTLAST_SIGTERM, or KEEPER_END_JOB, upon which the keeper ends the job, and closes its
 * side of the socket. When the front end closes its side, or dies, the keeper does the same, sees
 * the agents out, and exits.
 *
 * The second is the gate, a pipe: the launcher is executed once its other end is closed. */
#pragma once

#define KEEPER_FILE "rankdbg-keeper"

enum {
    KEEPER_END_JOB = 0,
    /* From now on a SIGTERM to the keeper does not end the job: the front end sees to that. */
    KEEPER_OUTLAST_SIGTERM = 127,
};
