/* For checking that a failed write left nothing behind. */
#ifndef TEST_SUPPORT_FOLDER_H
#define TEST_SUPPORT_FOLDER_H

/* How many entries, hidden ones included, are in the folder that holds `path`. */
int count_files_beside(const char *path);
/* The file must hold exactly `text`, and be alone in its folder. */
void expect_untouched(const char *path, const char *text);

#endif
