// Turns a failed OpenCL call into a message.
#pragma once

#include "core/error.h"

// `action` completes "could not ...".
void ocl_explain(Error *error, const char *device, const char *action, int status);
