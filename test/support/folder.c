#include "support/folder.h"

#include "support/expect.h"
#include "support/files.h"

#include <dirent.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>

int count_files_beside(const char *path) {
    char *copy = strdup(path);
    expect(copy);
    DIR *folder = opendir(dirname(copy));
    free(copy);
    expect(folder);
    int count = 0;
    for (const struct dirent *entry; (entry = readdir(folder));)
        count += strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
    closedir(folder);
    return count;
}

void expect_untouched(const char *path, const char *text) {
    char *content = read_whole_file(path, NULL);
    expect_that(content && strcmp(content, text) == 0, "%s was changed", path);
    free(content);
    expect_that(count_files_beside(path) == 1, "a stray file was left beside %s", path);
}
