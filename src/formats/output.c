// Files that appear whole or not at all, and trials, which can put the old ones back.
#include "formats/internal.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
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

// Renames `draft` to `path`, and gives 0 or an errno. After a failure the old file stands.
static int trial_place(Trial *trial, const char *draft, const char *path) {
    char old[PATH_BYTES] = "";
    pthread_mutex_lock(&lock);
    bool was_open = trial->names.data;
    // The room comes first, as a file that is not on the list could never be put back.
    bool has_room = bytes_reserve(&trial->names, 2 * PATH_BYTES + 1);
    if (has_room && !was_open) {
        trial->next = open_trials;
        open_trials = trial;
    }
    int cause = has_room ? replace(draft, path, old) : ENOMEM;
    if (!cause) bytes_print(&trial->names, "%s%c%s%c", path, '\0', old, '\0');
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

struct Output {
    Draft draft;           // of a stream, only its `file`
    char path[PATH_BYTES]; // with links followed; empty for a stream
    Output *next;          // among those that have been lent
};

static Output *lent; // guarded by the lock too

void trial_end_all(void) {
    pthread_mutex_lock(&lock);
    while (open_trials) close_trial(open_trials, false);
    for (; lent; lent = lent->next)
        if (lent->draft.named) file_remove(lent->draft.path);
}

static const char *remedy(int cause) {
    switch (cause) {
    case ENOENT:
    case ENOTDIR:
        return "create its folder or correct the path";
    case ENOSPC:
    case EDQUOT:
        return "free some space or write elsewhere";
    case EACCES:
    case EPERM:
        return "change the permissions or write elsewhere";
    case EBUSY:
        return "close the program that has it open";
    case EISDIR:
        return "give a file's name";
    case EPIPE:
        return "check the program that reads it";
    case EFBIG:
        return "raise the file size limit or write elsewhere";
    case ENAMETOOLONG:
        return "use a shorter name";
    default:
        return "write elsewhere";
    }
}

static bool written(int cause, Error *error) {
    return !cause || FAIL(error, "cannot write it: %s; %s", strerror(cause), remedy(cause));
}

bool output_is_stdout(const char *path) {
    FileFacts file, out;
    return strcmp(path, "-") == 0 ||
           (file_inspect(path, &file) == 0 && file.kind != KIND_NULL &&
            file_inspect_open(STANDARD_OUTPUT, &out) == 0 && file_id_equal(&file.id, &out.id));
}

bool output_is_stream(const char *path) {
    FileFacts file;
    return output_is_stdout(path) ||
           (file_inspect(path, &file) == 0 && (file.kind == KIND_STREAM || file.kind == KIND_NULL));
}

static int open_destination(Output *output, const char *path) {
    if (output_is_stdout(path)) return file_duplicate(STANDARD_OUTPUT, &output->draft.file);
    if (output_is_stream(path)) return file_open_stream(path, &output->draft.file);
    int cause = *path ? path_follow_links(path, output->path) : ENOENT;
    if (!cause) cause = path_temporary(output->path, output->draft.path);
    return cause ? cause : draft_create(&output->draft, output->path);
}

Output *output_open(const char *path, Error *error) {
    Output *output = allocate(1, sizeof *output, error);
    if (!output) return NULL;
    output->draft.file = NO_FILE;
    if (written(open_destination(output, path), error)) return output;
    output_discard(output);
    return NULL;
}

bool output_check(const char *path, Error *error) {
    if (output_is_stdout(path)) return written(file_check_standard_output(), error);
    if (output_is_stream(path)) return written(file_check_stream(path), error);
    Output *attempt = output_open(path, error);
    bool ok = attempt && written(attempt->draft.is_blocked ? EBUSY : 0, error) &&
              output_write(attempt, "", 1, error); // one byte finds a full disk
    output_discard(attempt);
    return ok;
}

bool output_is_terminal(const char *path) {
    return output_is_stdout(path) ? terminal_is(STANDARD_OUTPUT) : terminal_is_at(path);
}

bool output_check_not_terminal(const char *path, Error *error) {
    return !output_is_terminal(path) ||
           FAIL(error, "image data cannot go to a terminal; name a file, or redirect or pipe it");
}

// Another process may be making the same folder, so the attempt comes before the look.
static int ensure_folder(const char *path) {
    int cause = folder_make(path);
    FileFacts existing;
    if (!cause || file_inspect(path, &existing) != 0) return cause;
    return existing.kind == KIND_FOLDER ? 0 : ENOTDIR;
}

bool output_make_folder(const char *path, Error *error) {
    char part[PATH_BYTES];
    size_t length = strlen(path);
    int cause = !length ? ENOENT : length >= sizeof part ? ENAMETOOLONG : 0, first = 0;
    // A start such as \\server is no folder, so only the whole path's failure counts. The first
    // one tells why.
    for (size_t end = 1; end <= length && length < sizeof part; end++) {
        if (end < length && !path_is_separator(path[end])) continue;
        memcpy(part, path, end);
        part[end] = '\0';
        cause = ensure_folder(part);
        if (!cause || !first) first = cause;
    }
    return !cause || FAIL(error, "cannot make the folder: %s; choose another place",
                          strerror(first ? first : cause));
}

bool output_make_parent(const char *path, Error *error) {
    char folder[PATH_BYTES];
    return !snprintf(folder, sizeof folder, "%.*s", (int)(path_name(path) - path), path) ||
           output_make_folder(folder, error);
}

bool output_write(Output *output, const void *data, size_t size, Error *error) {
    return written(file_write(output->draft.file, data, size), error);
}

bool output_send(Output *output, Bytes *bytes, Error *error) {
    bool ok = bytes_check(bytes, error) && output_write(output, bytes->data, bytes->size, error);
    bytes_free(bytes);
    return ok;
}

bool output_can_seek(const Output *output) { return *output->path; }

bool output_seek(Output *output, uint64_t offset, Error *error) {
    return written(file_seek(output->draft.file, offset), error);
}

bool output_lend(Output *output, const char **name, File *file, Error *error) {
    pthread_mutex_lock(&lock);
    int cause = draft_lend(&output->draft, name);
    output->next = lent;
    lent = output;
    pthread_mutex_unlock(&lock);
    *file = output->draft.file;
    return written(cause, error);
}

bool output_take_back(Output *output, uint64_t *size, Error *error) {
    FileFacts facts = {0};
    int cause = draft_take_back(&output->draft);
    if (!cause) cause = file_inspect_open(output->draft.file, &facts);
    *size = facts.size;
    return written(cause, error);
}

static void end_loan(const Output *output) {
    pthread_mutex_lock(&lock);
    Output **link = &lent;
    while (*link && *link != output) link = &(*link)->next;
    if (*link) *link = output->next;
    pthread_mutex_unlock(&lock);
}

static int finish_writing(Output *output) {
    int cause = *output->path ? draft_settle(&output->draft) : 0;
    int closing = file_close(output->draft.file);
    output->draft.file = NO_FILE;
    return cause ? cause : closing;
}

static int put_in_place(Output *output, Trial *trial) {
    Draft *draft = &output->draft;
    if (!*output->path) return 0;
    int cause = trial ? trial_place(trial, draft->path, output->path)
                      : file_rename(draft->path, output->path);
    if (!cause) draft->named = false;
    return cause;
}

// Finished work is not thrown away because a viewer has the old file open.
static bool keep_beside(Output *output, char kept[PATH_BYTES]) {
    char stem[PATH_BYTES];
    const char *path = output->path, *dot = path_extension(path);
    bool ok = snprintf(stem, sizeof stem, "%.*s-new", (int)(dot - path), path) < PATH_BYTES &&
              path_unused(stem, dot, kept) == 0 && file_rename(output->draft.path, kept) == 0;
    if (ok) output->draft.named = false;
    return ok;
}

bool output_commit(Output *output, Trial *trial, Error *error) {
    char kept[PATH_BYTES];
    end_loan(output);
    int cause = finish_writing(output);
    bool is_kept =
        !cause && (cause = put_in_place(output, trial)) == EBUSY && keep_beside(output, kept);
    output_discard(output);
    return is_kept ? FAIL(error, "another program holds it, so the new file is beside it as %.300s",
                          path_name(kept))
                   : written(cause, error);
}

void output_discard(Output *output) {
    if (!output) return;
    end_loan(output);
    file_close(output->draft.file);
    if (output->draft.named) file_remove(output->draft.path);
    free(output);
}
