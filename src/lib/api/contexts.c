// The entry points for the process and its devices.
#include "base/parallel.h"
#include "lib/api/arguments.h"
#include "system/runtime.h"

#include <pthread.h>

const char *pixsort_version(void) { return PIXSORT_VERSION; }

void pixsort_init(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, runtime_prepare);
}

void pixsort_set_threads(uint32_t count) { parallel_set_threads(count); }

pixsort_status pixsort_list_devices(void (*each)(void *user, const pixsort_device *device),
                                    void *user, pixsort_error *error) {
    Error own;
    bool ok = argument_given(each, "each", &own) && sorter_list_devices(each, user, &own);
    return conclude(ok, &own, error);
}

static bool is_value(OptionId id, Spelling value, Error *error) {
    return value_read(&option_table[id].shown, value.text, &(Value){0}, error);
}

static bool check_settings(const pixsort_settings *given, pixsort_settings *settings,
                           Error *error) {
    if (!ARGUMENT_COPY(pixsort_settings, reserved, given, settings, error)) return false;
    uint32_t tile = settings->tile;
    return argument_within(settings->device, 0, PIXSORT_DEVICE_OPENCL, "device", error) &&
           (settings->device == PIXSORT_DEVICE_INDEX || !settings->device_index ||
            FAIL(error, "device_index has a use only with PIXSORT_DEVICE_INDEX; leave it zero")) &&
           is_value(OPTION_SUBGROUPS,
                    spell_word(&option_table[OPTION_SUBGROUPS].shown, settings->subgroups),
                    error) &&
           (tile <= PIXSORT_TILE_OFF || is_value(OPTION_TILE, spell_decimal(tile, 10), error)) &&
           is_value(OPTION_BUILD, spell_word(&option_table[OPTION_BUILD].shown, settings->build),
                    error) &&
           argument_within(settings->reserved, 0, 0, "reserved", error) &&
           settings_check(settings, error);
}

pixsort_status pixsort_open(const pixsort_settings *settings, pixsort_context **context,
                            pixsort_error *error) {
    Error own;
    pixsort_settings checked;
    if (context) *context = NULL;
    bool ok = argument_given(context, "context", &own) &&
              check_settings(settings, &checked, &own) && (*context = sorter_open(&checked, &own));
    return conclude(ok, &own, error);
}

void pixsort_close(pixsort_context *context) { sorter_close(context); }

const char *pixsort_device_name(const pixsort_context *context) {
    return context ? context->device.name : "";
}
