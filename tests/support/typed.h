// Options as a user would type them.
#pragma once

#include <pixsort.h>

#include <stdbool.h>
#include <stdio.h>

// Whether all of `text` is options that the recipe takes.
static inline bool set_typed(pixsort_recipe *recipe, const char *text, pixsort_error *error) {
    char name[32], value[64];
    for (int used; sscanf(text, " --%31s%n", name, &used) == 1;) {
        const pixsort_option *option = pixsort_option_find(name);
        bool is_switch = option && option->type == PIXSORT_TYPE_SWITCH;
        text += used;
        *value = '\0';
        if (!is_switch && sscanf(text, " %63s%n", value, &used) == 1) text += used;
        if (pixsort_recipe_set(recipe, name, value, error)) return false;
    }
    (void)snprintf(error->message, sizeof error->message, "'%s' is no option", text);
    return sscanf(text, " %1s", name) != 1;
}
