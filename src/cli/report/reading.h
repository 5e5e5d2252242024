// How a table was read, for people and for programs.
#pragma once

#include "cli/job/task.h"
#include "cli/report/console.h"
#include "cli/report/json.h"

// Both are about the task's table, or its sheet's features.

// One line, and then any warnings. It comes before the sort, which may be long.
void reading_say(const Task *task, Console *console);

void reading_add_json(const Task *task, Json *json);
