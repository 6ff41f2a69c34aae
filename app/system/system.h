/* All that the tool asks of the operating system. Text is UTF-8, and a call that fails sets errno. */
#ifndef LIMBER_APP_SYSTEM_SYSTEM_H
#define LIMBER_APP_SYSTEM_SYSTEM_H

#include <limber/support.h>

#include <stdio.h>

enum { PATH_SIZE = 4096 };

/* Readies the standard streams, and gives the command line's words, which last until the end. NULL without memory. */
char **start_program(int *argc, char **argv);

bool is_terminal(FILE *stream);
/* `fprintf`, for text that may not be ASCII. */
int print_utf8(FILE *stream, const char *format, ...) LMB_PRINTF(2);
/* Since some fixed moment. */
double steady_seconds(void);

/* From here on, a signal that would end the program waits for `end_if_interrupted`, so that a half-written file can
 * be removed first. */
void defer_interrupts(void);
bool is_interrupted(void);
void end_if_interrupted(void);

typedef struct file_facts {
    uint64_t volume, number; /* Together they tell it from every other file. */
    uint64_t size, changed;  /* The time is in the system's own ticks. */
    bool is_folder;
} file_facts;

/* The last part of a path. */
const char *file_name(const char *path);
/* Follows links. */
bool look_at_file(const char *path, file_facts *facts);
/* Even by a link that leads nowhere. */
bool is_name_taken(const char *path);
bool may_write_file(const char *path);
bool may_add_to_folder(const char *path);

#endif
