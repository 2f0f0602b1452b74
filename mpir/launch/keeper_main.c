/* rankdbg-keeper CONTROL GATE COMMAND...: the parent of a launched job. It outlives the front end,
 * however that ends, and then leaves nothing of the job behind. */
#include "common/system/exit_status.h"
#include "common/system/warning_signals.h"
#include "mpir/launch/keeper_protocol.h"
#include "mpir/launch/teardown.h"
#include "proto/hold.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    STATUS_OWN_FAILURE = 125,
    STATUS_CANNOT_RUN = 126,
};

typedef struct {
    int control_fd, gate_fd, signal_fd;
    pid_t launcher; /* 0 once it is reaped, and its id may be another's */
    bool outlasts_sigterm, has_had_sigterm;
} Post;

static void tell_front_end(const Post *post, int number)
{
    send(post->control_fd, &number, sizeof number, MSG_NOSIGNAL);
}

static _Noreturn void become_launcher(const Post *post, char **argv, pid_t front_end)
{
    setsid();
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    /* For the front end's gdb, under Yama. */
    prctl(PR_SET_PTRACER, (unsigned long)front_end, 0, 0, 0);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    signal(SIGPIPE, SIG_DFL);

    char nothing;
    close(post->control_fd);
    TEMP_FAILURE_RETRY(read(post->gate_fd, &nothing, sizeof nothing));
    close(post->gate_fd);

    execvp(argv[0], argv);
    fprintf(stderr, "rankdbg: cannot run %s: %s\n", argv[0], strerror(errno));
    _exit(STATUS_CANNOT_RUN);
}

static void let_go_of_streams(const Post *post)
{
    close(post->gate_fd);
    int null = open("/dev/null", O_RDWR);
    for (int fd = STDIN_FILENO; null >= 0 && fd <= STDERR_FILENO; fd++)
        dup2(null, fd);
}

static void reap(Post *post)
{
    int status;
    for (pid_t pid; (pid = waitpid(-1, &status, WNOHANG)) > 0;) {
        if (pid != post->launcher)
            continue;
        tell_front_end(post, exit_status_of(status));
        post->launcher = 0;
    }
}

static bool is_told_to_go(Post *post)
{
    struct signalfd_siginfo info;
    if (read(post->signal_fd, &info, sizeof info) <= 0 || info.ssi_signo == SIGCHLD)
        return false;
    post->has_had_sigterm |= info.ssi_signo == SIGTERM;
    return info.ssi_signo != SIGTERM || !post->outlasts_sigterm;
}

/* A SIGTERM that reached us went to every process, and Open MPI takes a second as "kill now". */
static void signal_launcher(const Post *post, int signal_number)
{
    if (post->launcher && !(signal_number == SIGTERM && post->has_had_sigterm))
        kill(post->launcher, signal_number);
}

/* True if the front end wants the job ended; false if it has gone, or we are told to go. */
static bool wait_for_front_end(Post *post)
{
    for (int timeout_ms = -1;; reap(post)) {
        struct pollfd fds[] = {{post->control_fd, POLLIN, 0}, {post->signal_fd, POLLIN, 0}};
        if (poll(fds, 2, timeout_ms) == 0)
            return false;
        if (fds[1].revents && is_told_to_go(post))
            timeout_ms = HOLD_SIGTERM_GRACE_MS;
        if (!fds[0].revents)
            continue;

        char request;
        if (recv(post->control_fd, &request, sizeof request, 0) <= 0)
            return false;
        if (request == KEEPER_END_JOB)
            return true;
        if (request == KEEPER_OUTLAST_SIGTERM)
            post->outlasts_sigterm = true;
        else
            signal_launcher(post, request);
    }
}

static int catch_signals(void)
{
    sigset_t caught;
    sigemptyset(&caught);
    sigaddset(&caught, SIGCHLD);
    sigaddset(&caught, SIGTERM);
    sigaddset(&caught, SIGHUP);
    sigaddset(&caught, SIGINT);
    sigprocmask(SIG_BLOCK, &caught, NULL);
    signal(SIGCHLD, SIG_DFL);
    return signalfd(-1, &caught, SFD_CLOEXEC);
}

int main(int argc, char **argv)
{
    if (argc < 4) {
        fputs(KEEPER_FILE " is started by rankdbg\n", stderr);
        return STATUS_OWN_FAILURE;
    }
    setsid();
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    Post post = {
        .control_fd = (int)strtol(argv[1], NULL, 10),
        .gate_fd = (int)strtol(argv[2], NULL, 10),
        .signal_fd = catch_signals(),
    };
    pid_t front_end = getppid();

    post.launcher = post.signal_fd < 0 ? -1 : fork();
    if (post.launcher < 0)
        return STATUS_OWN_FAILURE;
    if (post.launcher == 0)
        become_launcher(&post, argv + 3, front_end);
    warning_signals_ignore();
    let_go_of_streams(&post);
    tell_front_end(&post, post.launcher);

    bool front_end_lives = wait_for_front_end(&post);
    if (front_end_lives && !post.launcher)
        teardown_await_stragglers();
    teardown_job();
    reap(&post);
    shutdown(post.control_fd, SHUT_WR);
    while (front_end_lives)
        front_end_lives = wait_for_front_end(&post);
    teardown_agents();
    return 0;
}
