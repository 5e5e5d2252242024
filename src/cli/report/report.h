// What is said about each image, to people on stderr and to programs on stdout.
#pragma once

#include "cli/job/task.h"
#include "cli/report/console.h"

// Finds the warnings that need the picture and the origins, before storing uses those up.
void report_prepare(Task *task, const Console *console);

// False if stdout cannot take the JSON line, which it has then reported.
bool report_task(const Task *task, Console *console);

// Flushes stdout, and reports a failure to write it.
bool report_flush(Console *console);

// Names a file that a sheet goes without. `error` has been blamed on it.
void report_left_out(const Command *command, const char *path, const Error *error,
                     Console *console);
