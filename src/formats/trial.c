#include "formats/internal.h"
#include "system/system.h"

#include <pthread.h>
#include <string.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; // guards the list, and all that is on it
static Trial *open_trials;

// Where a file cannot have two names it is moved, and its own is vacant until the new one comes.
static int replace(const char *draft, const char *path, char old[PATH_BYTES]) {
    FileFacts facts;
    int cause = file_inspect(path, &facts);
    if (cause) return cause == ENOENT ? file_rename(draft, path) : cause;
    if (facts.kind == KIND_FOLDER) return EISDIR;
    if ((cause = path_temporary(path, old))) return cause;
    bool linked = file_link(path, old) == 0;
    if (!linked && (cause = file_rename(path, old))) return cause;
    if (!(cause = file_rename(draft, path))) return 0;
    if (linked)
        file_remove(old);
    else
        file_rename(old, path);
    return cause;
}

static int place(Trial *trial, const char *draft, const char *path) {
    Error ignored;
    bool is_open = trial->names.data;
    // The room comes first, as a file that is not on the list could never be put back.
    if (!bytes_reserve(&trial->names, (size_t)2 * PATH_BYTES, &ignored)) return ENOMEM;
    if (!is_open) {
        trial->next = open_trials;
        open_trials = trial;
    }
    char old[PATH_BYTES] = "";
    int cause = replace(draft, path, old);
    if (cause) return cause;
    bytes_append(&trial->names, path, strlen(path) + 1, &ignored);
    bytes_append(&trial->names, old, strlen(old) + 1, &ignored);
    return 0;
}

int trial_place(Trial *trial, const char *draft, const char *path) {
    pthread_mutex_lock(&lock);
    int cause = place(trial, draft, path);
    pthread_mutex_unlock(&lock);
    return cause;
}

static void close_trial(Trial *trial, bool undo) {
    for (size_t at = 0; at < trial->names.size;) {
        const char *path = (const char *)trial->names.data + at, *old = path + strlen(path) + 1;
        at += strlen(path) + strlen(old) + 2;
        if (undo && *old)
            file_rename(old, path);
        else if (undo || *old)
            file_remove(undo ? path : old);
    }
    bytes_free(&trial->names);
    Trial **link = &open_trials;
    while (*link && *link != trial) link = &(*link)->next;
    if (*link) *link = trial->next;
}

void trial_confirm(Trial *trial) {
    pthread_mutex_lock(&lock);
    close_trial(trial, false);
    pthread_mutex_unlock(&lock);
}

void trial_undo(Trial *trial) {
    pthread_mutex_lock(&lock);
    close_trial(trial, true);
    pthread_mutex_unlock(&lock);
}

void trial_end_all(void) {
    pthread_mutex_lock(&lock);
    while (open_trials) close_trial(open_trials, false);
}
