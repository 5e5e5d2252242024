// Stands in for ffmpeg as an encoder, where none can be run. It copies stdin to the file that its
// last argument names, or fails as that name asks.
#include <stdio.h>
#include <string.h>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#endif

int main(int count, char **arguments) {
    const char *name = arguments[count - 1] + strlen("file:");
#ifdef _WIN32
    (void)_setmode(0, _O_BINARY);
#endif
    FILE *out = fopen(name, "wb");
    if (!out) return 1;
    for (int byte; (byte = getchar()) != EOF;) (void)putc(byte, out);
    if (strstr(name, "full")) (void)fputs("[error] No space left on device\n", stderr);
    return fclose(out) != 0;
}
