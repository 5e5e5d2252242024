// The dictionary that opens a .npy. Its keys may come in any order, in either kind of quotes.
#include "formats/table/internal.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static bool take(const char **at, const char *word) {
    *at += strspn(*at, " \t\r\n");
    if (strncmp(*at, word, strlen(word)) != 0) return false;
    *at += strlen(word);
    return true;
}

typedef struct {
    char text[32];
} String;

static bool take_string(const char **at, String *string) {
    if (!take(at, "'") && !take(at, "\"")) return false;
    size_t length = 0;
    while (isprint((unsigned char)(*at)[length]) && (*at)[length] != (*at)[-1]) length++;
    if ((*at)[length] != (*at)[-1] || length >= sizeof string->text) return false;
    *string = (String){""};
    memcpy(string->text, *at, length);
    *at += length + 1;
    return true;
}

static bool take_shape(const char **at, NpyHeader *header) {
    if (!take(at, "(")) return false;
    header->dimensions = 0;
    for (bool more = true; !take(at, ")"); more = take(at, ",")) {
        if (!more || !isdigit((unsigned char)**at)) return false;
        char *end;
        uint64_t length = strtoull(*at, &end, 10);
        *at = end;
        take(at, "L"); // as Python 2 wrote it
        if (header->dimensions < COUNT_OF(header->shape))
            header->shape[header->dimensions] = length;
        header->dimensions++;
    }
    return true;
}

static bool read_type(const char *type, NpyHeader *header, Error *error) {
    header->big_endian = type[0] == '>';
    const char *code = type + (type[0] && strchr("<>|=", type[0]));
    if (code[0] == 'O')
        return FAIL(error,
                    "its header says that the array holds pickled Python objects, which are "
                    "never loaded; save numbers: np.save(name, np.array(rows, dtype=float))");
    char *end = NULL;
    header->kind = code[0];
    size_t size = header->size = code[0] ? strtoul(code + 1, &end, 10) : 0;
    bool is_word = size == 2 || size == 4 || size == 8;
    bool is_number = code[0] == 'b' ? size == 1
                     : code[0] == 'f'
                         ? is_word || size == sizeof(long double)
                         : (code[0] == 'i' || code[0] == 'u') && (size == 1 || is_word);
    return (is_number && !*end) ||
           FAIL(error,
                "the array's type, '%s', is no integer, float or bool that can be read; save "
                "array.astype(float)",
                type);
}

static bool check_dimensions(size_t count, Error *error) {
    return (count >= 1 && count <= NPY_MAX_DIMENSIONS) ||
           FAIL(error, "the array has %zu dimensions; reshape it to (items, channels)", count);
}

bool npy_parse_header(const char *text, NpyHeader *header, Error *error) {
    *header = (NpyHeader){0};
    String key, type = {""};
    bool ok = take(&text, "{"), has_type = false, has_order = false, has_shape = false;
    for (bool more = true; ok && !take(&text, "}"); more = take(&text, ",")) {
        ok = more && take_string(&text, &key) && take(&text, ":");
        if (ok && strcmp(key.text, "descr") == 0) {
            if (take(&text, "["))
                return FAIL(error, "the array has named fields; save a plain one, as made by "
                                   "numpy.lib.recfunctions.structured_to_unstructured");
            ok = has_type = take_string(&text, &type);
        } else if (ok && strcmp(key.text, "fortran_order") == 0) {
            ok = has_order = (header->fortran_order = take(&text, "True")) || take(&text, "False");
        } else {
            ok = has_shape = ok && strcmp(key.text, "shape") == 0 && take_shape(&text, header);
        }
    }
    if (!ok || !has_type || !has_order || !has_shape)
        return refuse_damaged("NumPy array", "its header cannot be read", error);
    return read_type(type.text, header, error) && check_dimensions(header->dimensions, error);
}
