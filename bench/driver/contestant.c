#include "contestant.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* The process is a fork, so pointers to code and to constants hold in it. */
struct question {
    trial_step *step;
    struct trial trial;
};

[[noreturn]] static void serve(const struct contestant *contestant, int socket)
{
    setenv("OCL_ICD_VENDORS", contestant->icd, true);
    setenv("RUSTICL_ENABLE", "llvmpipe", false);
    if (contestant->tiling)
        setenv("TEGULA_TILING", contestant->tiling, true);
    struct question question;
    while (recv(socket, &question, sizeof question, 0) > 0) {
        double answer = question.step(&question.trial, contestant->result);
        send(socket, &answer, sizeof answer, MSG_NOSIGNAL);
    }
    exit(EXIT_SUCCESS);
}

static void start(struct contestant *contestant)
{
    int ends[2];
    bench_require(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) == 0, "no socket");
    fflush(stdout);
    contestant->process = fork();
    bench_require(contestant->process >= 0, "no process");
    close(ends[contestant->process != 0]);
    if (!contestant->process)
        serve(contestant, ends[1]);
    contestant->socket = ends[0];
}

void contestant_stop(struct contestant *contestant)
{
    if (!contestant->process)
        return;
    shutdown(contestant->socket, SHUT_RDWR); /* later forks hold it open */
    close(contestant->socket);
    waitpid(contestant->process, nullptr, 0);
    contestant->process = 0;
}

double contestant_ask(struct contestant *contestant, trial_step *step, const struct trial *trial)
{
    if (!contestant->process)
        start(contestant);
    struct question question = { step, *trial };
    double answer;
    if (send(contestant->socket, &question, sizeof question, MSG_NOSIGNAL) > 0 &&
        recv(contestant->socket, &answer, sizeof answer, 0) > 0)
        return answer;
    fprintf(stderr, "bench: %s died in %s\n", contestant->icd, trial->name);
    contestant_stop(contestant);
    return INFINITY;
}

bool contestant_init(struct contestant *contestant, const char *icd, const char *tiling)
{
    *contestant = (struct contestant){ .icd = icd, .tiling = tiling };
    contestant->result = mmap(nullptr, sizeof *contestant->result, PROT_READ | PROT_WRITE,
                              MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    bench_require(contestant->result != MAP_FAILED, "out of memory");
    if (isinf(contestant_ask(contestant, trial_introduce, &(struct trial){ "its start" }))) {
        contestant_stop(contestant);
        return false;
    }
    snprintf(contestant->name, sizeof contestant->name, "%.60s", (char *)contestant->result->bytes);
    return true;
}
