// Puts the rows of a map, which is a table given as --guide, in the order of the items that it
// guides.
#include "cli/task.h"

#include <stdlib.h>
#include <string.h>

uint8_t *pick_rows(const Table *table, const uint32_t *rows, size_t count, Error *error) {
    size_t bytes = table->channels * (table->precise ? sizeof(double) : sizeof(float));
    uint8_t *picked = allocate(MAX(count, 1), bytes, error);
    for (size_t i = 0; picked && i < count; i++)
        memcpy(picked + i * bytes, (const uint8_t *)table->values + rows[i] * bytes, bytes);
    return picked;
}

// A counter is no name: each of two tables may count its own rows.
static const char **names_of(const Table *table) {
    const TableColumn *label = table->label;
    return label && label->kind != COLUMN_COUNTER ? label->cells : NULL;
}

// A map that names no files was made from the features, if there are any, and has their order.
static bool match_map(Task *task, Table *map, uint32_t *rows) {
    const Entry *entry = task->entry;
    const Album *album = &task->album;
    const TableColumn *by = NULL;
    if (!task->command->features || names_of(map)) {
        bool ok = features_match(map, NULL, entry->pictures, entry->picture_count, rows, &by,
                                 &task->error);
        if (ok && !by && !task->command->features)
            console_warn(task->console, "--guide", entry->order_warning);
        if (by || !task->command->features) return ok;
    }
    memcpy(rows, album->rows, entry->picture_count * sizeof *rows);
    return map->count == album->features.count ||
           FAIL(&task->error, "it has %zu rows, and --features has %zu; give one for each",
                map->count, album->features.count);
}

bool map_order_by_files(Task *task, Table *map, const Image *thumbnails) {
    size_t files = task->entry->picture_count, count = 0;
    uint32_t *rows = allocate(files, sizeof *rows, &task->error);
    bool ok = rows && match_map(task, map, rows);
    for (size_t i = 0; ok && i < files; i++)
        if (thumbnails[i].samples) rows[count++] = rows[i];
    uint8_t *values = ok ? pick_rows(map, rows, count, &task->error) : NULL;
    free(rows);
    if (!values) return false;
    free(map->values);
    map->values = values;
    map->count = count;
    map->width = map->height = 0;
    return true;
}

typedef struct {
    const char *name;
    uint32_t row;
} Named;

static int compare_named(const void *first, const void *second) {
    return strcmp(((const Named *)first)->name, ((const Named *)second)->name);
}

// `named` is the map's rows, sorted. Sets `any` if it has the name of some item.
static bool find_rows(const Table *table, const Named *named, size_t count, uint32_t *rows,
                      bool *any, Error *error) {
    const char *lacking = NULL;
    for (size_t i = 0; i < table->count; i++) {
        if (table->is_blank[i]) continue;
        Named item = {.name = table->label->cells[i]};
        const Named *at = bsearch(&item, named, count, sizeof *named, compare_named);
        *any |= at != NULL;
        if (at && (at == named || compare_named(at - 1, at)) &&
            (at + 1 == named + count || compare_named(at, at + 1)))
            rows[i] = at->row;
        else if (!lacking)
            lacking = item.name;
    }
    return !*any || !lacking ||
           FAIL(error,
                "--guide names its rows, but has none or several for '%.100s'; give each item one, "
                "or drop the map's names to take its rows in order",
                lacking);
}

bool map_order_by_names(const Table *table, const Table *map, pixsort_array *array, void **copy,
                        Error *error) {
    const char **own = names_of(table), **names = names_of(map);
    if (!own || !names) return true;
    size_t same = 0;
    while (same < MIN(table->count, map->count) && !strcmp(own[same], names[same])) same++;
    if (same == MAX(table->count, map->count)) return true;
    Named *named = allocate(map->count, sizeof *named, error);
    uint32_t *rows = allocate(table->count, sizeof *rows, error);
    bool ok = named && rows, any = false;
    if (ok) {
        for (uint32_t i = 0; i < map->count; i++) named[i] = (Named){names[i], i};
        qsort(named, map->count, sizeof *named, compare_named);
        ok = find_rows(table, named, map->count, rows, &any, error);
    }
    if (ok && any) {
        array->samples = *copy = pick_rows(map, rows, table->count, error);
        array->item_count = table->count;
        ok = *copy;
    }
    free(named);
    free(rows);
    return ok;
}
