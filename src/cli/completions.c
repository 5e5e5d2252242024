// A build tool: prints the completion script for the shell that its argument names.
#include "pixsort.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    char text[128];
} Words;

// With spaces between them.
static Words words_of(const pixsort_option *option) {
    Words words;
    (void)snprintf(words.text, sizeof words.text, "%s", option->words);
    for (char *bar; (bar = strchr(words.text, '|'));) *bar = ' ';
    return words;
}

static int is_file(const pixsort_option *option) {
    return option->type == PIXSORT_TYPE_FILE || option->type == PIXSORT_TYPE_ARRAY;
}

static void print_bash_case(const pixsort_option *option) {
    if (option->type == PIXSORT_TYPE_SWITCH || (is_file(option) && !option->words)) return;
    printf("    --%s) ", option->name);
    if (option->words)
        printf("mapfile -t COMPREPLY < <(compgen%s -W '%s' -- \"$word\")",
               is_file(option) ? " -f" : "", words_of(option).text);
    else if (option->type == PIXSORT_TYPE_FOLDER)
        printf("_pixsort_paths -d \"$word\"");
    else
        printf("COMPREPLY=()");
    printf("; return ;;\n");
}

static void print_bash(void) {
    printf("# shellcheck shell=bash\n"
           "_pixsort_paths() {\n"
           "    compopt -o filenames 2>/dev/null\n"
           "    mapfile -t COMPREPLY < <(compgen \"$1\" -- \"$2\")\n"
           "}\n\n"
           "_pixsort() {\n"
           "    local word=${2#=} option=$3\n"
           "    # Bash splits --space=lab into three words.\n"
           "    [[ $option == = ]] && option=${COMP_WORDS[COMP_CWORD - 2]}\n"
           "    case $option in\n");
    for (uint32_t i = 0; pixsort_option_at(i); i++) print_bash_case(pixsort_option_at(i));
    printf("    esac\n"
           "    if [[ $word == -* ]]; then\n"
           "        mapfile -t COMPREPLY < <(compgen -W '");
    for (uint32_t i = 0; pixsort_option_at(i); i++)
        printf("%s--%s", i ? " " : "", pixsort_option_at(i)->name);
    printf("' -- \"$word\")\n"
           "    else\n"
           "        _pixsort_paths -f \"$word\"\n"
           "    fi\n"
           "}\n\n"
           "complete -F _pixsort pixsort\n");
}

static void print_zsh(void) {
    printf("#compdef pixsort\n\n_arguments -S \\\n");
    for (uint32_t i = 0; pixsort_option_at(i); i++) {
        const pixsort_option *option = pixsort_option_at(i);
        if (option->letter) printf("    '-%c[%s]' \\\n", option->letter, option->help);
        printf("    '--%s%s[%s]", option->name, option->type == PIXSORT_TYPE_SWITCH ? "" : "=",
               option->help);
        if (option->words && is_file(option))
            printf(":%s:{compadd %s; _files}", option->name, words_of(option).text);
        else if (option->words)
            printf(":%s:(%s)", option->name, words_of(option).text);
        else if (is_file(option))
            printf(":file:_files");
        else if (option->type == PIXSORT_TYPE_FOLDER)
            printf(":folder:_files -/");
        else if (option->type != PIXSORT_TYPE_SWITCH)
            printf(":%s: ", option->name);
        printf("' \\\n");
    }
    printf("    '*:file:_files'\n");
}

static void print_fish(void) {
    for (uint32_t i = 0; pixsort_option_at(i); i++) {
        const pixsort_option *option = pixsort_option_at(i);
        printf("complete -c pixsort -l %s", option->name);
        if (option->letter) printf(" -s %c", option->letter);
        if (option->words)
            printf(" %s -a '%s'", is_file(option) ? "-r -F" : "-x", words_of(option).text);
        else if (is_file(option))
            printf(" -r -F");
        else if (option->type == PIXSORT_TYPE_FOLDER)
            printf(" -x -a '(__fish_complete_directories)'");
        else if (option->type != PIXSORT_TYPE_SWITCH)
            printf(" -x");
        printf(" -d '%s'\n", option->help);
    }
}

int main(int count, char **arguments) {
    const char *shell = count == 2 ? arguments[1] : "";
    if (strcmp(shell, "bash") == 0)
        print_bash();
    else if (strcmp(shell, "zsh") == 0)
        print_zsh();
    else if (strcmp(shell, "fish") == 0)
        print_fish();
    else
        return EXIT_FAILURE;
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
