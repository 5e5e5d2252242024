#include "bench/baseline.h"

#include "io/save.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { INPUT, OUTPUT, REPORT, FILES };

static bool run_into(char *const arguments[], const char *report) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, report, O_WRONLY | O_CREAT, 0600);
    pid_t child = 0;
    int status = 0;
    bool ok = posix_spawnp(&child, arguments[0], &actions, NULL, arguments, environ) == 0 &&
              waitpid(child, &status, 0) == child && status == 0;
    posix_spawn_file_actions_destroy(&actions);
    return ok;
}

static bool read_seconds(const char *report, double *seconds) {
    static const char field[] = "\"sort_seconds\":";
    char text[4096] = "";
    FILE *file = fopen(report, "r");
    if (!file) return false;
    const char *found = fread(text, 1, sizeof text - 1, file) ? strstr(text, field) : NULL;
    (void)fclose(file);
    *seconds = found ? strtod(found + strlen(field), NULL) : 0;
    return *seconds > 0;
}

bool baseline_run(const char *command, const Image *image, uint32_t radius, uint32_t passes,
                  bool on_gpu, double *seconds, Error *error) {
    static const char *const names[FILES] = {"in.png", "out.png", "report.json"};
    char folder[] = P_tmpdir "/pixsort-bench-XXXXXX", paths[FILES][64], numbers[2][16];
    if (!mkdtemp(folder)) return FAIL(error, "cannot make a folder in %s", P_tmpdir);
    for (int i = 0; i < FILES; i++)
        (void)snprintf(paths[i], sizeof paths[i], "%s/%s", folder, names[i]);
    (void)snprintf(numbers[0], sizeof numbers[0], "%u", radius);
    (void)snprintf(numbers[1], sizeof numbers[1], "%u", passes);
    char *arguments[] = {(char *)command, paths[INPUT],           paths[OUTPUT], numbers[0],
                         numbers[1],      on_gpu ? "gpu" : "cpu", NULL};
    bool ok =
        save_image(image, &(SaveOptions){.path = paths[INPUT], .format = FORMAT_PNG}, error) &&
        ((run_into(arguments, paths[REPORT]) && read_seconds(paths[REPORT], seconds)) ||
         FAIL(error, "%s failed, or printed no sort_seconds", command));
    for (int i = 0; i < FILES; i++) unlink(paths[i]);
    rmdir(folder);
    return ok;
}
