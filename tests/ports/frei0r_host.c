// Runs a picture through the filter that it is linked with: frei0r_host WIDTH HEIGHT STYLE IN OUT
// Both files are raw RGBA.
#include <frei0r.h>

#include <stdio.h>
#include <stdlib.h>

int main(int count, char **arguments) {
    static uint32_t pixels[1 << 16];
    if (count != 6) return 2;
    FILE *in = fopen(arguments[4], "rb");
    if (!in) return 1;
    size_t length = fread(pixels, 1, sizeof pixels, in);
    (void)fclose(in);
    f0r_init();
    f0r_instance_t filter =
        f0r_construct(strtoul(arguments[1], NULL, 10), strtoul(arguments[2], NULL, 10));
    f0r_set_param_value(filter, (void *)&arguments[3], 1);
    f0r_update(filter, 0, pixels, pixels);
    f0r_destruct(filter);
    f0r_deinit();
    FILE *out = fopen(arguments[5], "wb");
    if (!out) return 1;
    size_t written = fwrite(pixels, 1, length, out);
    return fclose(out) || written != length;
}
