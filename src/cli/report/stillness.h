// Notices a sort that leaves everything as it was, and works out why.
#pragma once

#include "cli/job/task.h"

// Fills in the task's `stillness`.
void stillness_explain(Task *task);
