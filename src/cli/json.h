// Text as a JSON string.
#pragma once

// Prints `text` on stdout, or null for NULL. A byte that is not UTF-8 becomes U+FFFD. LC_CTYPE must
// be a UTF-8 locale.
void json_print_string(const char *text);
