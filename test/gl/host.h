/* A host program's GL context, left in the worst state it can think of. */
#ifndef TEST_GL_HOST_H
#define TEST_GL_HOST_H

#include <epoxy/gl.h>
#include <stdbool.h>

/* Changes everything that the current context lets it, but the framebuffers and viewport 0. */
void upset_state(void);

typedef struct state_record {
    int count;
    struct state_entry {
        GLenum name;
        int index;
        GLfloat values[4];
    } entries[4096];
} state_record;

/* Every piece of state that the context will report, found by asking for each number that could name one. */
void record_state(state_record *record);
void expect_state(const state_record *record);

#endif
