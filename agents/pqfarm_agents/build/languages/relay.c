/* The NIST API, answered by another process. docs/reference/languages.md gives the lines that pass.
 *
 * The process times its own operations, so that neither its start-up nor the pipes count. The
 * linker's --wrap puts that time in the place of the harness's own. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "api.h"
#include "board.h"
#include "frames.h"
#include "randombytes.h"
#include "restart.h"
#include "settings.h"

#define STEP_FRAME 0xF3
#define MAX_STEP_NAME 40
#define MAX_RANDOM_BYTES (1u << 20)
#define MAX_NANOSECONDS (1ull << 50)
#define BLANKS " \t\r\n"
#define EMPTY "-"

static pid_t adapter;
static bool is_used;
static FILE *requests, *replies;
static uint64_t reported_nanoseconds;

__attribute__((format(printf, 1, 2))) static _Noreturn void give_up(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    _exit(1);
}

static _Noreturn void end_like_the_adapter(void) {
    int status = 0;
    waitpid(adapter, &status, 0);
    _exit(WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status));
}

/* The first word of the next line that has any. */
static const char *next_line(void) {
    static char *line;
    static size_t room;
    for (;;) {
        if (getline(&line, &room, replies) < 0) {
            end_like_the_adapter();
        }
        const char *first = strtok(line, BLANKS);
        if (first) {
            return first;
        }
    }
}

static const char *next_word(const char *what) {
    const char *word = strtok(NULL, BLANKS);
    if (!word) {
        give_up("The adapter's line lacks the %s.\n", what);
    }
    return word;
}

static uint64_t next_number(const char *what, uint64_t most) {
    const char *word = next_word(what);
    char *end;
    const uint64_t number = strtoull(word, &end, 10);
    if (*end || number > most) {
        give_up("The %s must be a whole number up to %lu, not %.40s.\n", what, most, word);
    }
    return number;
}

static int digit(char written, const char *what) {
    static const char digits[] = "0123456789abcdef0123456789ABCDEF";
    const char *found = written ? strchr(digits, written) : NULL;
    if (!found) {
        give_up("The %s is not in hexadecimal.\n", what);
    }
    return (int)(found - digits) % 16;
}

static size_t next_bytes(const char *what, uint8_t *bytes, size_t most) {
    const char *word = next_word(what);
    const size_t length = strcmp(word, EMPTY) ? (strlen(word) + 1) / 2 : 0;
    if (length > most) {
        give_up("The %s has %zu bytes, and may have at most %zu.\n", what, length, most);
    }
    for (size_t i = 0; i < length; i++) {
        bytes[i] = (uint8_t)(16 * digit(word[2 * i], what) + digit(word[2 * i + 1], what));
    }
    return length;
}

static void next_exactly(const char *what, uint8_t *bytes, size_t wanted) {
    const size_t length = next_bytes(what, bytes, wanted);
    if (length != wanted) {
        give_up("The %s has %zu bytes, and should have %zu.\n", what, length, wanted);
    }
}

static void write_bytes(const uint8_t *bytes, size_t length) {
    fputs(length ? "" : EMPTY, requests);
    for (size_t i = 0; i < length; i++) {
        putc_unlocked("0123456789abcdef"[bytes[i] >> 4], requests);
        putc_unlocked("0123456789abcdef"[bytes[i] & 15], requests);
    }
}

static void add_field(const uint8_t *bytes, size_t length) {
    fputc(' ', requests);
    write_bytes(bytes, length);
}

static void end_line(void) {
    fputc('\n', requests);
    fflush(requests);
}

static void send_step(const char *name, uint64_t nanoseconds) {
    uint8_t payload[sizeof nanoseconds + MAX_STEP_NAME];
    const size_t length = strnlen(name, MAX_STEP_NAME);
    memcpy(payload, &nanoseconds, sizeof nanoseconds);
    memcpy(payload + sizeof nanoseconds, name, length);
    pqfarm_frame_send(STEP_FRAME, payload, sizeof nanoseconds + length);
}

/* Ends the request, and serves the adapter until it answers. After 0, its fields come next. */
static int await_answer(void) {
    static uint8_t drawn[MAX_RANDOM_BYTES];
    is_used = true;
    end_line();
    for (;;) {
        const char *word = next_line();
        const int refused = !strcmp(word, "refused");
        if (refused || !strcmp(word, "ok")) {
            reported_nanoseconds = next_number("time in nanoseconds", MAX_NANOSECONDS);
            return -refused;
        } else if (!strcmp(word, "random")) {
            const size_t length = next_number("number of random bytes", sizeof drawn);
            randombytes(drawn, length);
            write_bytes(drawn, length);
            end_line();
        } else if (!strcmp(word, "step")) {
            const char *name = next_word("step's name");
            send_step(name, next_number("time in nanoseconds", MAX_NANOSECONDS));
        } else {
            give_up("A line starts with %.40s, and not with ok, refused, random or step. "
                    "Print anything else to standard error.\n",
                    word);
        }
    }
}

static int keypair(uint8_t *pk, uint8_t *sk) {
    fputs("keypair", requests);
    if (await_answer()) {
        return -1;
    }
    next_exactly("public key", pk, CRYPTO_PUBLICKEYBYTES);
    next_exactly("secret key", sk, CRYPTO_SECRETKEYBYTES);
    return 0;
}

#ifdef CRYPTO_CIPHERTEXTBYTES

int crypto_kem_keypair(uint8_t *pk, uint8_t *sk) {
    return keypair(pk, sk);
}

int crypto_kem_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
    fputs("encaps", requests);
    add_field(pk, CRYPTO_PUBLICKEYBYTES);
    if (await_answer()) {
        return -1;
    }
    next_exactly("ciphertext", ct, CRYPTO_CIPHERTEXTBYTES);
    next_exactly("shared secret", ss, CRYPTO_BYTES);
    return 0;
}

int crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
    fputs("decaps", requests);
    add_field(sk, CRYPTO_SECRETKEYBYTES);
    add_field(ct, CRYPTO_CIPHERTEXTBYTES);
    if (await_answer()) {
        memset(ss, 0, CRYPTO_BYTES);
        return -1;
    }
    next_exactly("shared secret", ss, CRYPTO_BYTES);
    return 0;
}

#else

int crypto_sign_keypair(uint8_t *pk, uint8_t *sk) {
    return keypair(pk, sk);
}

int crypto_sign(uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen, const uint8_t *sk) {
    fputs("sign", requests);
    add_field(sk, CRYPTO_SECRETKEYBYTES);
    add_field(m, mlen);
    if (await_answer()) {
        return -1;
    }
    *smlen = next_bytes("signed message", sm, mlen + CRYPTO_BYTES);
    return 0;
}

int crypto_sign_open(uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen, const uint8_t *pk) {
    fputs("verify", requests);
    add_field(pk, CRYPTO_PUBLICKEYBYTES);
    add_field(sm, smlen);
    if (await_answer()) {
        return -1;
    }
    *mlen = next_bytes("opened message", m, smlen);
    return 0;
}

#endif

static uint64_t nanoseconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static uint64_t as_ticks(uint64_t nanoseconds) {
    return (uint64_t)((double)nanoseconds * (PQFARM_CLOCK_HZ / 1e9));
}

static _Noreturn void become_the_adapter(int input, int output) {
    static char *const command[] = {PQFARM_COMMAND, NULL};
    setpgid(0, 0); /* so that a restart ends whatever it has started */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(input, STDIN_FILENO);
    dup2(output, STDOUT_FILENO);
    closefrom(STDERR_FILENO + 1);
    setenv("PQFARM_SCHEME", PQFARM_SCHEME, 1);
    if (chdir("attached") == 0) {
        execvp(command[0], command);
    }
    give_up("Cannot start %s: %s.\n", command[0], strerror(errno));
}

static void start_adapter(void) {
    const uint64_t start = nanoseconds_now();
    int down[2], up[2];
    if (pipe2(down, O_CLOEXEC) || pipe2(up, O_CLOEXEC) || (adapter = fork()) < 0) {
        give_up("pqfarm: the harness cannot start the adapter: %s\n", strerror(errno));
    }
    if (adapter == 0) {
        become_the_adapter(down[0], up[1]);
    }
    close(down[0]);
    close(up[1]);
    signal(SIGPIPE, SIG_IGN); /* an adapter that has ended is noticed at the next read */
    requests = fdopen(down[1], "w");
    replies = fdopen(up[0], "r");
    const char *greeting = next_line();
    if (strcmp(greeting, "ready")) {
        give_up("The adapter's first line must be ready, not %.40s.\n", greeting);
    }
    reported_nanoseconds = nanoseconds_now() - start;
    pqfarm_constructor_count = as_ticks(reported_nanoseconds);
    send_step("start-up", reported_nanoseconds);
}

void __real_pqfarm_board_start(enum pqfarm_clock clock);
uint64_t __real_pqfarm_board_measure(int (*operation)(void), int *returned);

void __wrap_pqfarm_board_start(enum pqfarm_clock clock) {
    __real_pqfarm_board_start(clock);
    start_adapter();
}

/* A restart is a new process, and its start-up stands for the constructors. */
bool __wrap_pqfarm_board_restore(void) {
    if (!is_used) {
        return false;
    }
    kill(-adapter, SIGKILL);
    waitpid(adapter, NULL, 0);
    fclose(requests);
    fclose(replies);
    is_used = false;
    return true;
}

int __wrap_pqfarm_board_construct(void) {
    start_adapter();
    return 0;
}

uint64_t __wrap_pqfarm_board_measure(int (*operation)(void), int *returned) {
    __real_pqfarm_board_measure(operation, returned);
    return as_ticks(reported_nanoseconds);
}
