#define _GNU_SOURCE // NOLINT(readability-identifier-naming)
#include "habits.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

// NOLINTBEGIN(cert-env33-c): the shell is what is tested.
void runShells(void) {
    for (int i = 0; i < 10; ++i) {
        printf("%d", system("mkdir -p made"));
    }
    printf(" %d %d %d %d\n", system("exit 3"), system("kill -INT $$"), system("/no/such 2>/dev/null"),
           system(NULL));
}

void openPipes(void) {
    char line[64] = "";
    FILE* first = popen("cat >/dev/null; exit 4", "w");
    FILE* second = popen("cat >/dev/null; exit 5", "we");
    FILE* third = popen("echo heard", "r");
    printf("%d %d\n", fcntl(fileno(first), F_GETFD), fcntl(fileno(second), F_GETFD));
    fputs("said\n", first);
    printf("%d ", pclose(first)); /* never ends if another child has inherited the pipe */
    printf("%d ", fclose(second));
    printf("%s", fgets(line, sizeof line, third));
    printf("%d %d\n", pclose(third), popen("true", "rw") == NULL && errno == EINVAL);
}

static void* runOneShell(void* status) {
    for (int i = 0; i < 5; ++i) {
        *(int*)status += WEXITSTATUS(system("exit 1"));
    }
    return NULL;
}
// NOLINTEND(cert-env33-c)

void spawnFromThreads(void) {
    pthread_t threads[3];
    int statuses[3] = {0};
    for (int i = 0; i < 3; ++i) {
        pthread_create(&threads[i], NULL, runOneShell, &statuses[i]);
    }
    for (int i = 0; i < 3; ++i) {
        pthread_join(threads[i], NULL);
    }
    struct sigaction action;
    sigaction(SIGINT, NULL, &action);
    printf("%d %d %d %d\n", statuses[0], statuses[1], statuses[2], action.sa_handler == SIG_IGN);
}

static int statusOf(pid_t child) {
    int status = -1;
    waitpid(child, &status, 0);
    return status;
}

void spawnPrograms(void) {
    char* const arguments[] = {"sh", "-c",
                               "pwd; echo $WORD; readlink /proc/$$/fd/7; ls /proc/$$/fd/9 2>/dev/null; "
                               "exec grep -E '^Sig(Blk|Ign)' /proc/self/status | cut -c1-7,21-",
                               NULL};
    char* const environment[] = {"WORD=given", "PATH=/usr/bin:/bin", NULL};
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return;
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], 1);
    posix_spawn_file_actions_addopen(&actions, 7, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, 7, 9);
    posix_spawn_file_actions_addclose(&actions, 9);
#if __GLIBC_PREREQ(2, 29)
    posix_spawn_file_actions_addchdir_np(&actions, "/usr");
#endif
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGUSR2);
    signal(SIGUSR2, SIG_IGN);
    signal(SIGUSR1, SIG_IGN);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETPGROUP);
    pid_t child = 0;
    printf("%d ", posix_spawnp(&child, "sh", &actions, &attributes, arguments, environment));
    printf("%d\n", getpgid(child) == child);
    close(ends[1]);
    char text[256];
    for (ssize_t count = 0; (count = read(ends[0], text, sizeof text)) > 0;) {
        fwrite(text, 1, (size_t)count, stdout);
    }
    printf("%d\n", statusOf(child));
    printf("%d ", posix_spawn(&child, "/no/such", NULL, NULL, arguments, environment));
    printf("%d ", posix_spawnp(&child, "no-such", NULL, NULL, arguments, environment));
    printf("%d ", posix_spawn(&child, "/etc/passwd", NULL, NULL, arguments, environment));
    printf("%d ",
           posix_spawn(&child, "/bin/sh", &actions, NULL, arguments, environment)); /* the pipe is closed */
    printf("%d\n", wait(NULL));
}

void forkChildren(void) {
    for (int i = 0; i < 5; ++i) {
        const pid_t child = vfork(); // NOLINT(bugprone-unsafe-functions)
        if (child == 0) {
            execl("/no/such", "such", NULL);
            _exit(7);
        }
        printf("%d\n", statusOf(child));
    }
    const pid_t child = fork();
    if (child == 0) {
        _exit(8);
    }
    printf("%d\n", statusOf(child));
}
