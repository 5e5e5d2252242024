#include "cli/task.h"
#include "cli/verify.h"
#include "system/system.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static void print_device(void *unused, const pixsort_device *device) {
    (void)unused;
    printf("%u: %s, %s (%s), %" PRIu64 " MiB\n", device->index, device->kind, device->name,
           device->platform, device->memory_bytes >> 20);
}

static Status list_devices(Console *console) {
    Error error;
    pixsort_init();
    if (pixsort_list_devices(print_device, NULL, &error) == PIXSORT_OK) return STATUS_SUCCESS;
    console_say(console, "%s", error.message);
    return STATUS_FAILURE;
}

// Ubuntu confines its browsers, which may read no part of /usr/share but the documents.
static bool find_page(char page[PATH_BYTES], Error *error) {
    static const char *const places[] = {"../share/doc/pixsort/pixsort.html", "pixsort.html"};
    char program[PATH_BYTES];
    FileFacts facts;
    int cause = process_path(program);
    for (size_t i = 0; !cause && i < COUNT_OF(places); i++)
        if (!(cause = path_beside(program, places[i], page)) && file_inspect(page, &facts) == 0)
            return true;
    return cause ? FAIL(error, "cannot find the web page: %s; open pixsort.html yourself",
                        strerror(cause))
                 : FAIL(error,
                        "the web page is not installed; build it with scripts/package-web, and "
                        "copy it to %.700s",
                        page);
}

static Status open_page(Console *console) {
    char page[PATH_BYTES];
    Error error;
    if (find_page(page, &error) &&
        (process_open_document(page) ||
         FAIL(&error, "no browser could be started; open %.700s in one", page)))
        return STATUS_SUCCESS;
    console_say(console, "%s", error.message);
    return STATUS_FAILURE;
}

static Status sort_files(const Command *command, Console *console) {
    Batch batch;
    Error error;
    Status status = batch_create(command, &batch, console, &error);
    if (status == STATUS_SUCCESS) {
        bool needs_device = false;
        for (size_t i = 0; i < command->step_count; i++)
            needs_device |= step_needs_device(command->steps[i]);
        if (needs_device) pixsort_init();
        status = pipeline_run(command, &batch, console);
    } else {
        console_say(console, "%s", error.message);
    }
    batch_free(&batch, command);
    return status;
}

// A difference is reported as an error would be. A match is told only to a live console.
static Status verify(const Command *command, Console *console) {
    const char *const paths[2] = {command->files[0], command->files[1]};
    Verdict verdict;
    Error error;
    Likeness likeness = command->unique    ? VERIFY_COLOURS
                        : command->reindex ? VERIFY_PLACES
                                           : VERIFY_PIXELS;
    bool ok = verify_files(paths, likeness, &verdict, &error);
    if (!ok)
        console_say(console, "%s", error.message);
    else if (!verdict.same || console->live)
        console_say(console, "%s and %s: %s", paths[0], paths[1], verdict.line);
    for (size_t i = 0; i < 2; i++) console_warn(console, paths[i], verdict.warnings[i]);
    return ok && verdict.same ? STATUS_SUCCESS : STATUS_FAILURE;
}

static Status act(const Command *command, Console *console) {
    pixsort_set_threads(command->threads);
    ffmpeg_set_threads(command->threads);
    if (command->brief_help)
        help_print_brief();
    else if (command_has(command, "help"))
        help_print();
    else if (command_has(command, "version"))
        printf("pixsort " PIXSORT_VERSION "\n");
    else if (command_has(command, "list-devices"))
        return list_devices(console);
    else if (command_has(command, "web"))
        return open_page(console);
    else if (command_has(command, "verify"))
        return verify(command, console);
    else if (replay_only_prints(command))
        replay_print(command);
    else
        return sort_files(command, console);
    return STATUS_SUCCESS;
}

// Only inputs are expanded, so that `pixsort *.png` cannot take a second match for its output.
static bool expand_inputs(Command *command) {
    size_t count = command->file_count;
    bool has_output =
        count && !command_files_are_inputs(command) && !command_has(command, "verify");
    return process_expand_wildcards(&command->files, &command->file_count, count - has_output);
}

static Status read_command(int count, char **arguments, Command *command, Console *console,
                           Error *error) {
    static const char no_memory[] = "out of memory; close other programs";
    if (!(process_begin(&count, &arguments) || FAIL(error, "%s", no_memory)) ||
        !command_parse(arguments + 1, count > 0 ? (size_t)count - 1 : 0, command, error))
        return STATUS_USAGE;
    *console = console_open(command_typed(command, "quiet"));
    Status status = command_settle(command, console, error);
    if (status != STATUS_SUCCESS) return status;
    return (expand_inputs(command) || FAIL(error, "%s", no_memory)) && rules_check(command, error)
               ? STATUS_SUCCESS
               : STATUS_USAGE;
}

int main(int count, char **arguments) {
    Command command = {0};
    Console console = {0};
    Error error;
    Status status = read_command(count, arguments, &command, &console, &error);
    if (status == STATUS_SUCCESS)
        status = act(&command, &console);
    else
        console_say(&console, "%s", error.message);
    if (status == STATUS_SUCCESS && !report_flush(&console)) status = STATUS_FAILURE;
    command_free(&command);
    return (int)status;
}
