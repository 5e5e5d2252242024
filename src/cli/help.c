#include "cli/command.h"
#include "system/system.h"

#include <stdio.h>
#include <string.h>

enum { HELP_COLUMN = 32 };

// With the usage it must fit 24 lines of 80 columns.
static const char examples[] =
    "Rearrange an image's pixels until similar colours are neighbours.\n"
    "\n"
    "  pixsort in.jpg out.png                       sort into one smooth field\n"
    "  pixsort in.jpg out.png --layout bands:90     bands of colour, top to bottom\n"
    "  pixsort in.jpg out.png --guide sketch.png    put colours where a sketch does\n"
    "  pixsort in.jpg out.png --finish clean        even colour, for a print\n"
    "  pixsort in.jpg out.png --radius 12:1         melt detail, keep the composition\n"
    "  pixsort in.jpg out.png --streak columns      glitch streaks; or 30, rays, flow\n"
    "  pixsort in.jpg out.png --fade ramp.png       dissolve by degrees\n"
    "  pixsort in.jpg out.png --target face.jpg     imitate another picture\n"
    "  pixsort in.jpg out.png --shape a.png --fit   pour the pixels into an outline\n"
    "  pixsort in.jpg out.png --block 16            move whole tiles, as a mosaic\n"
    "  pixsort in.jpg out.png --recipe old.png      make it as old.png was made\n"
    "  pixsort in.jpg --animate a.gif               film it; or add --motion travel\n"
    "  pixsort in.gpl out.gpl --columns 1           sort a palette into a ramp\n"
    "  pixsort items.npy grid.npy                   lay out embeddings, or a .csv\n"
    "  pixsort photos --sheet sheet.html            a contact sheet; or .png, .jpg\n"
    "    ... --target face.jpg --reuse 20           a photomosaic\n"
    "  pixsort photos --out-dir sorted              sort a folder, or many files\n"
    "  pixsort in.mp4 out.mp4 --streak 0..90        a video, with a turning angle\n"
    "\n"
    "Usage: pixsort [OPTIONS] INPUT OUTPUT\n"
    "       pixsort [OPTIONS] FILE... --out-dir DIR\n";

static const char more_usage[] =
    "       pixsort [OPTIONS] FILE... --sheet OUTPUT\n"
    "       pixsort [OPTIONS] --allrgb BITS OUTPUT\n"
    "       pixsort [OPTIONS] INPUT --animate PATH\n"
    "       pixsort --recipe FILE\n"
    "       pixsort --verify A B\n"
    "       pixsort --web\n"
    "Reads PNG, JPEG, WebP, TIFF, GIF, BMP, HEIC, AVIF and palettes. Writes PNG and\n"
    "palettes, and a sheet also as JPEG, WebP or HTML.\n"
    "Clips are MP4, MOV, MKV, WebM, GIF, WebP, APNG or frames/%04d.png, both ways.\n"
    "In a clip a number may be a ramp, such as 0..90, and a mask may be a clip too.\n"
    "A FILE may be a folder, which stands for all the pictures below it.\n"
    "An OUTPUT named .npy gets the order of the pixels.\n"
    "A length may be in per cent of the longer side, such as 2.5%.\n"
    "Tables are read from .npy and CSV, and their grids are written as either.\n"
    "A file named - is stdin or stdout. In a list of words, the first is the default.\n";

static void print_option(const pixsort_option *option) {
    const char *value = option->placeholder ? option->placeholder : option->words;
    int column = printf("  ");
    if (option->letter) column += printf("-%c, ", option->letter);
    column += printf("--%s%s%s", option->name, value ? " " : "", value ? value : "");
    if (column > HELP_COLUMN) {
        printf("\n");
        column = 0;
    }
    printf("%*s  %s", HELP_COLUMN - column, "", option->help);
    bool has_many = option->words && strlen(option->words) > 2 * (size_t)HELP_COLUMN; // for a line
    if (option->default_value && (!option->words || has_many))
        printf(" (%s)", option->default_value);
    printf("\n");
    if (has_many) printf("    %s\n", option->words);
}

// The options that a default sort takes come first, as the rest depend on them.
static void print_group(uint32_t group, bool of_default_sort) {
    const pixsort_option *option;
    for (uint32_t i = 0; (option = pixsort_option_at(i)); i++)
        if (option->group == group && !(option->applies_to & PIXSORT_FOR_FULL) != of_default_sort)
            print_option(option);
}

void help_print_brief(void) {
    printf("%sEvery option: pixsort --help. The manual: %s\n", examples, shell_manual);
}

void help_print(void) {
    printf("%s%s", examples, more_usage);
    for (uint32_t group = 0; pixsort_option_group(group); group++) {
        printf("\n%s:\n", pixsort_option_group(group));
        print_group(group, true);
        print_group(group, false);
    }
    printf("\nExit status: 0 success, 1 failed job, 2 bad usage. The manual: %s\n", shell_manual);
}
