#include "scene/names.h"

#include <limber/support.h>

#include <string.h>

enum { PAGE_TEXT_SIZE = 1000 };

/* Before each name is its distance from the start of the page. */
typedef uint16_t name_offset;

struct lmb_name_page {
    size_t name_count, used;
    char text[];
};

const char *lmb_names_add(lmb_names *names, const char *text, lmb_error *error) {
    if (!text || !*text) return "";
    size_t length = strlen(text), size = sizeof(name_offset) + length + 1;
    struct lmb_name_page *page = names->filling;
    if (!page || page->used + size > PAGE_TEXT_SIZE) {
        page = lmb_allocate(names->context, 1, sizeof *page + (size > PAGE_TEXT_SIZE ? size : PAGE_TEXT_SIZE), error);
        if (!page) return NULL;
        names->filling = page;
    }
    char *name = page->text + page->used + sizeof(name_offset);
    name_offset offset = (name_offset)(name - (char *)page);
    memcpy(name - sizeof offset, &offset, sizeof offset);
    page->used += size;
    page->name_count++;
    return memcpy(name, text, length + 1);
}

void lmb_names_remove(lmb_names *names, const char *name) {
    if (!*name) return;
    name_offset offset;
    memcpy(&offset, name - sizeof offset, sizeof offset);
    struct lmb_name_page *page = (struct lmb_name_page *)(name - offset);
    if (--page->name_count) return;
    if (names->filling == page) names->filling = NULL;
    lmb_free(names->context, page);
}
