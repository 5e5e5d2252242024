// The rules of --sheet that go beyond pairs of options.
#pragma once

#include "cli/options/command.h"

// For a command that has --sheet.
bool sheets_check(const Command *command, Error *error);
