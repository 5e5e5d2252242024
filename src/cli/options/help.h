// The texts of -h and --help.
#pragma once

void help_print_brief(void);
void help_print(void);
