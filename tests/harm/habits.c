/* habits HABIT [PLUGIN]. A rank writes its lines at once, so that those of different ranks do not mix. */
#include "habits.h"

#include <dlfcn.h>
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <unistd.h>

static const char* plugin;
static int rank;

static void askTerminal(void) {
    struct winsize size = {0};
    printf("%d %d %d\n", isatty(STDOUT_FILENO), isatty(STDERR_FILENO),
           ioctl(STDOUT_FILENO, TIOCGWINSZ, &size));
}

static int callPlugin(void) {
    void* library = dlopen(plugin, RTLD_NOW);
    int (*count)(void) = NULL;
    *(void**)&count = dlsym(library, "countCall");
    const int counted = count();
    dlclose(library);
    return counted;
}

static void reloadPlugin(void) {
    int sum = 0;
    for (int i = 0; i < 100; ++i) {
        sum += callPlugin();
    }
    printf("%d\n", sum);
}

static void reloadAndWait(void) {
    reloadPlugin();
    void* held = dlopen(plugin, RTLD_NOW);
    fflush(stdout);
    while (access("go", F_OK) != 0) {
        usleep(10000);
    }
    callPlugin();
    dlclose(held);
    callPlugin();
}

static void* doNothing(void* nothing) {
    return nothing;
}

static void churnThreads(void) {
    int joined = 0;
    for (int i = 0; i < 100; ++i) {
        pthread_t thread;
        pthread_create(&thread, NULL, doNothing, NULL);
        joined += pthread_join(thread, NULL) == 0;
    }
    printf("%d\n", joined);
}

/* The others wait meanwhile, which makes a batch run look at this rank. A halt would end the call with EINTR.
 */
static void sleepInEpoll(void) {
    struct epoll_event event;
    printf("%d\n", rank == 0 ? epoll_wait(epoll_create1(0), &event, 1, 2000) : 0);
}

static void readInput(void) {
    char line[64];
    printf("%s", rank == 0 && fgets(line, sizeof line, stdin) ? line : "none\n");
}

/* Open MPI 4 lacks the second of these, and the preload library has both. */
int olderCall(void) __asm__("MPI_Sendrecv") __attribute__((weak));
int newerCall(void) __asm__("MPI_Isendrecv") __attribute__((weak));
static void askForCalls(void) {
    printf("%d %d\n", olderCall != NULL, newerCall != NULL);
}

static void sayGoodbye(void) {
    puts("goodbye");
}

static void leaveLate(void) {
    atexit(sayGoodbye);
    printf("%d\n", chdir("/"));
}

int main(int argc, char** argv) {
    const struct {
        const char* name;
        void (*run)(void);
    } habits[] = {{"system", runShells},
                  {"popen", openPipes},
                  {"spawn", spawnPrograms},
                  {"fork", forkChildren},
                  {"threadSystem", spawnFromThreads},
                  {"mapOnDemand", mapOnDemand},
                  {"probe", probeAndJump},
                  {"ownSignals", catchOwnSignals},
                  {"overflow", surviveOverflow},
                  {"timer", runTimer},
                  {"isatty", askTerminal},
                  {"dlopen", reloadPlugin},
                  {"dlopenAndWait", reloadAndWait},
                  {"threads", churnThreads},
                  {"epoll", sleepInEpoll},
                  {"input", readInput},
                  {"weakCalls", askForCalls},
                  {"atexit", leaveLate}};
    MPI_Init(&argc, &argv);
#if OMPI_MAJOR_VERSION >= 5
    (void)setvbuf(stdout, NULL, _IOLBF, 0); /* or the pieces of the ranks' lines mix */
#endif
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    plugin = argv[2];
    for (size_t i = 0; i < sizeof habits / sizeof *habits; ++i) {
        if (strcmp(argv[1], habits[i].name) == 0) {
            setvbuf(stdout, malloc(BUFSIZ), _IOFBF, BUFSIZ);
            habits[i].run();
            fflush(stdout);
        }
    }
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Finalize();
    return 0;
}
