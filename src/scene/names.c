#include "scene/names.h"

#include <limber/support.h>

#include "base/atomic.h"

#include <string.h>

enum { PAGE_TEXT_SIZE = 232 }; /* Small, since the least model takes a page. */

/* Before each name is its distance from the start of the page. */
typedef uint16_t name_offset;

struct lmb_name_page {
    const lmb_context *context;
    lmb_atomic references;
    size_t used;
    char text[];
};

static struct lmb_name_page *page_of(const char *name) {
    name_offset offset;
    memcpy(&offset, name - sizeof offset, sizeof offset);
    return (struct lmb_name_page *)(name - offset);
}

const char *lmb_names_add(lmb_names *names, const char *text, lmb_error *error) {
    if (!text || !*text) return "";
    size_t length = strlen(text), size = sizeof(name_offset) + length + 1;
    struct lmb_name_page *page = names->filling;
    if (!page || page->used + size > PAGE_TEXT_SIZE) {
        page = lmb_allocate(names->context, 1, sizeof *page + (size > PAGE_TEXT_SIZE ? size : PAGE_TEXT_SIZE), error);
        if (!page) return NULL;
        page->context = names->context;
        names->filling = page;
    } else {
        lmb_count_reference(&page->references);
    }
    char *name = page->text + page->used + sizeof(name_offset);
    name_offset offset = (name_offset)(name - (char *)page);
    memcpy(name - sizeof offset, &offset, sizeof offset);
    page->used += size;
    return memcpy(name, text, length + 1);
}

const char *lmb_name_share(const char *name) {
    if (*name) lmb_count_reference(&page_of(name)->references);
    return name;
}

void lmb_names_remove(lmb_names *names, const char *name) {
    if (!*name) return;
    struct lmb_name_page *page = page_of(name);
    if (!lmb_drop_reference(&page->references)) return;
    if (names->filling == page) names->filling = NULL;
    lmb_free(page->context, page);
}
