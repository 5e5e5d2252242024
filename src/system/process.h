// The process itself: its start, its arguments, the requests to stop it, and its end. These are
// for a program's own use, and never a library's.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// Call it first. It makes the standard streams safe for any data, and the arguments UTF-8 where
// the system's are not bytes. False if memory runs out.
bool process_begin(int *count, char ***arguments);

// Where no shell has done so, replaces each of the first `patterns` names that has wildcards with
// its matches, if there are any. The list lasts for the process. False if memory runs out.
bool process_expand_wildcards(char ***names, size_t *count, size_t patterns);

// Call it before any other thread starts. From then on Ctrl-C and its like reach only
// process_await_stop, and a closed pipe or a file size limit is a write error.
void process_claim_stops(void);

// Gives the POSIX number of the next such signal, or of the one that is most like the event.
int process_await_stop(void);

// Ends the process as that signal would have, by which a shell knows to leave its loop. Where it
// cannot, the status is 128 plus the number. Unlike exit(), this runs no destructor of an OpenCL
// runtime under its busy threads.
_Noreturn void process_die_of(int number);
