// Ctrl-C, SIGTERM and SIGHUP.
//
// One thread collects them. The process dies of the first once nothing holds it back, or when a
// second comes. So a read that blocks, or a compile, needs no way to be cancelled.
#pragma once

#include "base/base.h"

// Call it before any other thread starts. `farewell` runs just before a first signal's exit.
// A closed pipe and a file size limit become write errors from here on.
bool signals_start(void (*farewell)(void *context), void *context, Error *error);

bool signals_caught(void);

// Delays the exit until a matching release, from any thread. If a signal has come already, it never
// returns, and neither does the last release.
void signals_hold(void);
void signals_release(void);
