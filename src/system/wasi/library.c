// What the library alone needs, in WebAssembly: there is one thread, no OpenCL and no file.
#include "system/runtime.h"

int thread_start_background(size_t stack_bytes, void *(*body)(void *)) {
    (void)stack_bytes, (void)body;
    return ENOSYS;
}

void thread_on_fork(void (*in_child)(void)) { (void)in_child; }
size_t usable_cores(void) { return 1; }

void memory_prefer_large_pages(void *memory, size_t bytes) { (void)memory, (void)bytes; }
uint64_t memory_bytes(void) { return SIZE_MAX; }

void runtime_prepare(void) {}

bool runtime_may_have_gpu(const char *root) {
    (void)root;
    return false;
}

bool runtime_has_room(size_t bytes) {
    (void)bytes;
    return true;
}

// Only a film that bounces through a sort's passes asks for a file, and it is refused.

const char temporary_variable[] = "TMPDIR";

int file_create_temporary(File *file) {
    *file = NO_FILE;
    return ENOSYS;
}

int file_read(File file, void *data, size_t size, size_t *count) {
    (void)file, (void)data, (void)size;
    *count = 0;
    return EBADF;
}

int file_write(File file, const void *data, size_t size) {
    (void)file, (void)data, (void)size;
    return EBADF;
}

int file_seek(File file, uint64_t offset) {
    (void)file, (void)offset;
    return EBADF;
}

int file_close(File file) { return file == NO_FILE ? 0 : EBADF; }
