/* All that limber-io asks of the operating system. Paths are UTF-8, and a call that fails sets errno. */
#ifndef LIMBER_IO_SYSTEM_SYSTEM_H
#define LIMBER_IO_SYSTEM_SYSTEM_H

#include <limber/support.h>

#include <stdio.h>

enum { LMB_PATH_SIZE = 4096 };

typedef enum lmb_entry_kind {
    LMB_ENTRY_UNKNOWN, /* A failure; errno is ENOENT if nothing is there. */
    LMB_ENTRY_FILE,
    LMB_ENTRY_FOLDER,
    LMB_ENTRY_DEVICE /* Or a pipe. */
} lmb_entry_kind;

bool lmb_system_is_separator(char c);
/* How much of the path says where it starts, as "/" or "C:\" do. 0 for a relative one. */
size_t lmb_system_root_length(const char *path);
/* Whether the spelling alone sends it to another machine, so that even looking for it would use the network. */
bool lmb_system_is_remote(const char *path);
/* Compares two entries' names without regard to letter case, in any script. */
bool lmb_system_is_same_name(const char *a, const char *b);

/* Follows links. */
lmb_entry_kind lmb_system_kind(const char *path);
bool lmb_system_is_link(const char *path);
/* The absolute path of something that exists, with no link or "..", and with forward slashes. */
bool lmb_system_real_path(const char *path, char real[LMB_PATH_SIZE]);
/* Visits each entry's name, in no fixed order. A folder that cannot be read has none. */
void lmb_system_list(const char *folder, void (*visit)(void *user, const char *name), void *user);

/* Sets `*file` and `*size` only for `LMB_ENTRY_FILE`. It never waits on a pipe. */
lmb_entry_kind lmb_system_open_to_read(const char *path, FILE **file, uint64_t *size);
FILE *lmb_system_open_device(const char *path);
bool lmb_system_may_write(const char *path);

/* Makes a hidden file, failing with EEXIST if the name is taken. It is to replace `target`, which need not exist, and
 * takes its permissions where the system has a mode for them. */
FILE *lmb_system_create_temporary(const char *path, const char *target);
/* The temporary file must be closed. */
bool lmb_system_replace(const char *temporary, const char *target);
void lmb_system_remove(const char *path);
unsigned long lmb_system_process_id(void);

/* One lock for the process, for a library that keeps global state. */
void lmb_system_lock(void);
void lmb_system_unlock(void);

#endif
