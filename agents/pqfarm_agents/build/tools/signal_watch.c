/* Preloaded into a build's tools, to tell the agent which signal ended any process of theirs.
 *
 * A compiler's driver says so only in words, which the sources that it compiles can print too.
 * Each report is one byte on the descriptor PQFARM_SIGNALS_FD: 0 when a tool starts, and otherwise
 * the signal's number. */
#define _GNU_SOURCE
#include <errno.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static int reports = -1;

static void report(unsigned char number) {
    const int kept = errno;
    syscall(SYS_write, reports, &number, 1);
    errno = kept;
}

__attribute__((constructor)) static void start(void) {
    const char *descriptor = getenv("PQFARM_SIGNALS_FD");
    if (descriptor) {
        reports = atoi(descriptor);
        report(0);
    }
}

pid_t wait4(pid_t wanted, int *status, int options, struct rusage *usage) {
    int own;
    status = status ? status : &own;
    const pid_t ended = (pid_t)syscall(SYS_wait4, wanted, status, options, usage);
    if (ended > 0 && WIFSIGNALED(*status)) {
        report((unsigned char)WTERMSIG(*status));
    }
    return ended;
}

pid_t waitpid(pid_t wanted, int *status, int options) {
    return wait4(wanted, status, options, NULL);
}
