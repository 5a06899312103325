/* The fork server of a compiled program, and the callbacks of -fsanitize-coverage. mod.rs describes the protocol.
 *
 * Contestants often name a function of their own `read`, `write` or `open`, so those calls are avoided here. */
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#endif

enum { MOST_EDGES = 8192, SLOTS = 2 * MOST_EDGES, COMPARISONS = 509, GREETING = 0x6A756467 };

struct request {
    uint32_t milliseconds;
    char argument[28];
};

struct edge {
    int32_t from, to;
    uint32_t count;
};

struct trace {
    uint32_t used;
    int64_t operands[COMPARISONS][2];
    /* A hash table of places in `edges`, which count from 1. */
    uint16_t slots[SLOTS];
    struct edge edges[MOST_EDGES];
};

/* Code that runs before the server has its trace thrown away. */
static struct trace early, *trace = &early;
static int32_t previous;

void __sanitizer_cov_trace_pc(void);

/* A site is the distance of a callback's return address from here, which is the same in every run. */
#define SITE ((int32_t)((uintptr_t)__builtin_return_address(0) - (uintptr_t)__sanitizer_cov_trace_pc))

void __sanitizer_cov_trace_pc(void) {
    int32_t from = previous, to = previous = SITE;
    uint32_t slot = ((uint32_t)to * 0x9E3779B1u + (uint32_t)from * 0x85EBCA6Bu) >> 16;
    for (uint16_t place; (place = trace->slots[slot %= SLOTS]); slot++) {
        struct edge *known = &trace->edges[place - 1];
        if (known->from == from && known->to == to) {
            known->count += known->count < UINT32_MAX;
            return;
        }
    }
    uint32_t place = trace->used;
    if (place < MOST_EDGES) {
        trace->edges[place] = (struct edge){from, to, 1};
        trace->slots[slot] = trace->used = place + 1;
    }
}

/* Each site keeps the last operands that differed. */
static inline void compared(int32_t site, int64_t left, int64_t right) {
    if (left != right) {
        int64_t *kept = trace->operands[(uint32_t)site / 4 % COMPARISONS];
        kept[0] = left, kept[1] = right;
    }
}

#define CALLBACKS(bytes, type) \
    void __sanitizer_cov_trace_cmp##bytes(type left, type right) { compared(SITE, left, right); } \
    void __sanitizer_cov_trace_const_cmp##bytes(type left, type right) { compared(SITE, left, right); }
CALLBACKS(1, int8_t)
CALLBACKS(2, int16_t)
CALLBACKS(4, int32_t)
CALLBACKS(8, int64_t)

void __sanitizer_cov_trace_cmpf(float left, float right) { (void)left, (void)right; }
void __sanitizer_cov_trace_cmpd(double left, double right) { (void)left, (void)right; }

/* `cases` has their number, their width, and then each value. */
void __sanitizer_cov_trace_switch(int64_t value, const int64_t *cases) {
    if (cases[0] > 0) compared(SITE, value, cases[2 + (uint64_t)value % (uint64_t)cases[0]]);
}

static ssize_t fill(int file, void *buffer, size_t length) { return readv(file, &(struct iovec){buffer, length}, 1); }

static int refuse_forks(void *filter, ssize_t length) {
#ifdef __linux__
    struct sock_fprog program = {length / sizeof(struct sock_filter), filter};
    return length == 0 || prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
#else
    return filter && length == 0;
#endif
}

/* It returns only in a child, which then runs the program's other constructors and `main`. */
__attribute__((constructor(101))) static void serve(int count, char **arguments) {
    static struct request request;
    static uint64_t filter[64];
    int folder = openat(AT_FDCWD, getenv("JUDGE_SERVER"), O_RDONLY), judge = fcntl(0, F_DUPFD, 10);
    ssize_t filter_length = fill(openat(folder, "filter", O_RDONLY), filter, sizeof filter);
    trace = mmap(NULL, sizeof *trace, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANON, -1, 0);
    uint32_t greeting = GREETING;
    if (filter_length < 0 || trace == MAP_FAILED || dup2(openat(folder, "input", O_RDONLY), 0) < 0 ||
        dup2(openat(folder, "output", O_WRONLY), 1) < 0 || dup2(openat(AT_FDCWD, "/dev/null", O_WRONLY), 2) < 0 ||
        writev(judge, &(struct iovec){&greeting, sizeof greeting}, 1) < 0)
        _exit(1);
    for (int file = 3; file < judge; file++) close(file);

    while (fill(judge, &request, sizeof request) == sizeof request) {
        lseek(0, 0, SEEK_SET);
        lseek(1, 0, SEEK_SET);
        pid_t child = fork();
        if (child == 0) {
            struct itimerval timer = {.it_value = {request.milliseconds / 1000, request.milliseconds % 1000 * 1000}};
            if (close(judge) || setitimer(ITIMER_REAL, &timer, NULL) || !refuse_forks(filter, filter_length)) _exit(1);
            if (request.argument[0] && count > 1) arguments[1] = request.argument;
            return;
        }
        int status;
        struct rusage usage;
        if (child < 0 || wait4(child, &status, 0, &usage) != child) break;
        uint32_t edges = trace->used <= MOST_EDGES ? trace->used : 0, pairs = edges ? COMPARISONS : 0;
        uint32_t head[] = {status, usage.ru_maxrss, lseek(1, 0, SEEK_CUR), edges, pairs};
        struct iovec reply[] = {
            {head, sizeof head}, {trace->edges, edges * sizeof(struct edge)}, {trace->operands, pairs * 16}};
        if (writev(judge, reply, 3) < 0) break;
        if (trace->used) memset(trace, 0, sizeof *trace - sizeof trace->edges);
    }
    _exit(0);
}
