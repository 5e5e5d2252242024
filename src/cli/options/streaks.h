// The options of --streak: how they are stored, and which go together.
#pragma once

#include "cli/options/command.h"
#include "cli/options/value.h"

// Passes over any other option.
void streaks_store(Command *command, OptionId id, const Value *value);

// The rules that depend on values. rules.c has those that name options alone.
bool streaks_check(const Command *command, Error *error);
