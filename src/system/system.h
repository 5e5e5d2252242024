// What differs between Linux, macOS and Windows: files, paths, terminals, text, threads and the
// process. A function that returns an int gives 0 or an errno, unless it says otherwise.
#pragma once

#include <errno.h>
#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Files, folders and the standard streams. Names are UTF-8 where the system's are not bytes, and
// data is never translated.

#ifndef EDQUOT // Windows reports a quota as a full disk
#define EDQUOT (-1)
#endif

typedef int File;
enum { NO_FILE = -1, STANDARD_INPUT, STANDARD_OUTPUT, STANDARD_ERROR };

typedef enum {
    KIND_REGULAR,
    KIND_FOLDER,
    KIND_NULL,   // the device that drops what it is given
    KIND_STREAM, // any other device, a pipe, or a file that has no name left
} FileKind;

// The same under each of a file's names. All zero where the system cannot tell.
typedef struct {
    uint64_t volume, number[2];
} FileId;

typedef struct {
    FileKind kind;
    FileId id;
    uint64_t size;
} FileFacts;

// Follows links, and never waits for a pipe's other end.
int file_inspect(const char *path, FileFacts *facts);
int file_inspect_open(File file, FileFacts *facts);

static inline bool file_id_known(const FileId *id) {
    return id->volume || id->number[0] || id->number[1];
}

static inline bool file_id_equal(const FileId *a, const FileId *b) {
    return file_id_known(a) && a->volume == b->volume && a->number[0] == b->number[0] &&
           a->number[1] == b->number[1];
}

// On failure these leave NO_FILE in `file`.
int file_open_to_read(const char *path, File *file);
int file_open_stream(const char *path, File *file); // to write, and it may wait for a reader
int file_create_new(const char *path, File *file);  // EEXIST if the name is taken
int file_create_temporary(File *file); // to write and read; it vanishes when it is closed
int file_duplicate(File original, File *file);

// The variable that names the folder for temporary files.
extern const char temporary_variable[];

// Whether writing would be allowed, found without opening or writing.
int file_check_stream(const char *path);
int file_check_standard_output(void);

// Waits for at least a byte. A `count` of 0 is the end.
int file_read(File file, void *data, size_t size, size_t *count);

// Writes all of it. What goes to a terminal is UTF-8.
int file_write(File file, const void *data, size_t size);

int file_seek(File file, uint64_t offset);

// Network file systems report failed writes here. Accepts NO_FILE.
int file_close(File file);

int file_remove(const char *path);
int folder_make(const char *path);
int folder_remove(const char *path);

// A symbolic link or a junction, even one that leads nowhere.
bool file_is_link(const char *path);

typedef struct {
    const char *name;
    bool is_link;
    bool is_hidden; // by Windows's attribute
} FolderItem;

typedef void FolderVisit(void *context, const FolderItem *item);

// Visits all that a folder holds but . and .., in any order.
int folder_list(const char *path, FolderVisit *visit, void *context);

// How the system spells a path.

enum { PATH_BYTES = 4096 }; // with the closing zero

// A slash is one everywhere.
bool path_is_separator(char letter);

// What follows the drive, such as C:, that `path` may start with.
const char *path_after_drive(const char *path);

// The last part of `path`, which is empty after a separator. What precedes it names the folder.
const char *path_name(const char *path);

// The end of that part from its last dot, or else an empty string. The dot that opens a hidden
// file's name does not count.
const char *path_extension(const char *path);

// The name that writing to `path` would replace: unlike realpath, this also follows a link whose
// target does not exist yet.
int path_follow_links(const char *path, char followed[PATH_BYTES]);

// Writes the path of `name` in the folder that holds `path`. With "." that is the folder itself.
int path_beside(const char *path, const char *name, char beside[PATH_BYTES]);

// Writes `stem` and `ending`, with a number such as -2 between them if something has that name.
int path_unused(const char *stem, const char *ending, char unused[PATH_BYTES]);

// Beside `path`, a hidden name that nothing else has, which comes from path_entropy.
int path_temporary(const char *path, char temporary[PATH_BYTES]);
int path_entropy(uint64_t *number);

// The steps by which a new file takes an old one's place.

// A file being written. Where the system allows, it vanishes with a process that is killed.
typedef struct {
    File file;
    char path[PATH_BYTES]; // temporary, beside the destination
    bool named;            // whether closing it would leave a file at `path`
    bool is_blocked;       // another program has the destination open, and allows no replacing
} Draft;

// Refuses a `destination` that may not be replaced. The draft takes its permissions. The caller
// has set `path`, and `file` to NO_FILE.
int draft_create(Draft *draft, const char *destination);

// Waits until the disk has its data, and then makes it named.
int draft_settle(Draft *draft);

// Lets a child write it, by `name`, with the draft's `file` for its stdout unless that is NO_FILE.
// The second follows the child's end.
int draft_lend(Draft *draft, const char **name);
int draft_take_back(Draft *draft);

// Replaces `to` in one step where the system can, and asks that this reach the disk. EBUSY if
// another program prevents it.
int file_rename(const char *from, const char *to);

// Gives a file a second name. Some file systems, such as FAT, cannot.
int file_link(const char *existing, const char *added);

// Terminals, which Windows calls consoles.

bool terminal_is(File file);
bool terminal_is_at(const char *path);

// 0 if it is not known.
int terminal_columns(File file);

// UTF-8, and UTF-16 in the host's byte order.

// Each gives the length of its result, or 0 if the text is empty or not valid. `to` has room for
// 3 * `length` bytes, or for `length` units.
size_t text_from_utf16(const uint16_t *text, size_t length, char *to);
size_t text_to_utf16(const char *text, size_t length, uint16_t *to);

// The length of the UTF-8 character that `text` starts with, or 0 if it is not valid.
size_t text_decode(const char *text, uint32_t *code);

// Copies text for a terminal, with \xNN for each byte of a control character and each that is not
// UTF-8. `to` has room for four times its length, and a zero. Gives the copy's length.
size_t text_show(const char *text, char *to);

// Whether that copy would be the text itself.
bool text_is_plain(const char *text);

// How to write a command that the user can paste into the system's shells.

extern const char shell_imagemagick[]; // its converter's name
extern const char shell_then[];        // what goes between one command and the next
extern const char shell_manual[];      // how to open the manual

// Writes `path` as one argument, which a program will not take for an option, a list of files or a
// protocol. False if it does not fit, or no spelling suits every shell.
bool shell_quote_path(const char *path, char *quoted, size_t size);

// Threads are POSIX's on every system, as is the clock: on Windows, MinGW-w64 supplies both.

// The stack is always stated: musl's default is 128 KiB, and macOS's 512 KiB.
int thread_create(pthread_t *thread, size_t stack_bytes, void *(*body)(void *), void *context);

// Starts a thread that nobody joins. It takes none of the process's signals, and its code stays
// loaded even if the host unloads the library.
int thread_start_background(size_t stack_bytes, void *(*body)(void *));

// Has `in_child` called in the child of each fork.
void thread_on_fork(void (*in_child)(void));

// The cores that the process may use, from 1: fewer than the machine's under taskset, a batch
// system or a container's quota.
size_t usable_cores(void);

// That quota, in cores, rounded up, or SIZE_MAX. `membership` is a file like /proc/self/cgroup, and
// `mount` is the folder of the groups. Windows lacks it.
size_t quota_cores(const char *membership, const char *mount);

// Asks for pages of 2 MiB within fresh memory that will all be used. Touching and freeing them
// takes a fraction of the time. Only Linux heeds it.
void memory_prefer_large_pages(void *memory, size_t bytes);

// The machine's memory, or UINT64_MAX if that is not known.
uint64_t memory_bytes(void);

// Other programs, which are found on the PATH and run through no shell.

enum { PIPE_BYTES = 1 << 20, FATE_BYTES = 64 };

// The first end reads. No child inherits either, unless it is given it, or starts meanwhile.
int pipe_create(File ends[2]);

typedef union {
    int id;
    void *handle;
} Child;

// `arguments` begin with the program's name, and end with NULL. Its three standard streams are
// these, or the null device for NO_FILE. Ctrl-C does not reach it.
int child_start(Child *child, char *const arguments[], const File streams[3]);
void child_kill(const Child *child);

// Call it once for each child. False if it failed, and `fate` then says how.
bool child_wait(const Child *child, char fate[FATE_BYTES]);

extern const char ffmpeg_advice[]; // how to install it

// The process itself: its start, its arguments, the requests to stop it, and its end. These are
// for a program's own use, and never a library's.

// Call it first. It makes the standard streams safe for any data, and the arguments UTF-8 where
// the system's are not bytes. False if memory runs out.
bool process_begin(int *count, char ***arguments);

// Where no shell has done so, replaces each of the first `patterns` names that has wildcards with
// its matches, if there are any. The list lasts for the process. False if memory runs out.
bool process_expand_wildcards(char ***names, size_t *count, size_t patterns);

// The program's own file, by an absolute path with no link in it.
int process_path(char path[PATH_BYTES]);

// Hands the file at an absolute path to the user's program for its kind, through no shell. False if
// there is none.
bool process_open_document(const char *path);

// Call it before any other thread starts. From then on Ctrl-C and its like reach only
// process_await_stop, and a closed pipe or a file size limit is a write error.
void process_claim_stops(void);

// Gives the POSIX number of the next such signal, or of the one that is most like the event.
int process_await_stop(void);

// Ends the process as that signal would have, by which a shell knows to leave its loop. Where it
// cannot, the status is 128 plus the number. Unlike exit(), this runs no destructor of an OpenCL
// runtime under its busy threads.
_Noreturn void process_die_of(int number);
