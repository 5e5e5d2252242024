// Turns a failed OpenCL call into a message.
#pragma once

#include "base/base.h"

// `action` completes "could not ...".
void ocl_explain(Error *error, const char *device, const char *action, int status);
