#include "system.h"

#ifdef _WIN32
#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <windows.h>
/* After windows.h, which it needs. */
#include <shellapi.h>

typedef struct wide_path {
    wchar_t text[8 + PATH_SIZE];
    bool is_device;
} wide_path;

static volatile LONG interrupted;

/* `argv` is in the system's code page, which lacks most characters. */
char **start_program(int *argc, char **argv) {
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    wchar_t **words = CommandLineToArgvW(GetCommandLineW(), argc);
    /* The text follows the list. A UTF-16 unit takes at most 3 bytes. */
    size_t room = 0;
    for (int i = 0; words && i < *argc; i++) room += 3 * wcslen(words[i]) + 1;
    argv = words ? calloc(1, ((size_t)*argc + 1) * sizeof *argv + room) : NULL;
    for (int i = 0, used = 0; argv && i < *argc; i++) {
        argv[i] = (char *)(argv + *argc + 1) + used;
        used += WideCharToMultiByte(CP_UTF8, 0, words[i], -1, argv[i], (int)room - used, NULL, NULL);
    }
    LocalFree(words);
    return argv;
}

static HANDLE handle_of(FILE *stream) { return GetStdHandle(stream == stderr ? STD_ERROR_HANDLE : STD_OUTPUT_HANDLE); }

/* `_isatty` takes NUL for one too. */
bool is_terminal(FILE *stream) {
    DWORD mode;
    return GetConsoleMode(handle_of(stream), &mode);
}

/* A console reads bytes in its own code page, and changing that would outlast a program that is killed. */
static void write_to_console(FILE *stream, const char *text, int length) {
    wchar_t *wide = malloc((size_t)length * sizeof *wide);
    DWORD count = wide ? (DWORD)MultiByteToWideChar(CP_UTF8, 0, text, length, wide, length) : 0;
    fflush(stream);
    if (count) WriteConsoleW(handle_of(stream), wide, count, &count, NULL);
    free(wide);
}

int print_utf8(FILE *stream, const char *format, ...) {
    va_list arguments, again;
    va_start(arguments, format);
    va_copy(again, arguments);
    int length = is_terminal(stream) ? vsnprintf(NULL, 0, format, arguments) : 0;
    char *text = length > 0 ? malloc((size_t)length + 1) : NULL;
    length = text ? vsnprintf(text, (size_t)length + 1, format, again) : vfprintf(stream, format, again);
    if (text) write_to_console(stream, text, length);
    free(text);
    va_end(again);
    va_end(arguments);
    return length;
}

double steady_seconds(void) { return (double)GetTickCount64() / 1000; }

/* This runs on a thread of its own. When the console closes, the program ends as soon as it returns. */
static BOOL WINAPI note_interrupt(DWORD event) {
    InterlockedExchange(&interrupted, TRUE);
    if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT) Sleep(INFINITE);
    return TRUE;
}

void defer_interrupts(void) { SetConsoleCtrlHandler(note_interrupt, TRUE); }
bool is_interrupted(void) { return interrupted; }

void end_if_interrupted(void) {
    if (interrupted) ExitProcess(STATUS_CONTROL_C_EXIT);
}

const char *file_name(const char *path) {
    if (path[0] && path[1] == ':') path += 2;
    for (const char *slash; (slash = strpbrk(path, "/\\"));) path = slash + 1;
    return path;
}

static bool fail_with(int cause) {
    errno = cause;
    return false;
}

static bool fail_with_last_error(void) {
    DWORD cause = GetLastError();
    return fail_with(cause == ERROR_ACCESS_DENIED ? EACCES : cause == ERROR_INVALID_NAME ? EINVAL : ENOENT);
}

/* Whole, and with the prefix that lifts the limit of 260 characters. */
static bool widen_path(const char *path, wide_path *wide) {
    wchar_t given[PATH_SIZE], whole[PATH_SIZE];
    if (!MultiByteToWideChar(CP_UTF8, 0, path, -1, given, PATH_SIZE)) return fail_with(ENAMETOOLONG);
    for (wchar_t *slash = given; (slash = wcschr(slash, L'/'));) *slash = L'\\';
    DWORD length = GetFullPathNameW(given, PATH_SIZE, whole, NULL);
    if (!length || length >= PATH_SIZE) return fail_with(length ? ENAMETOOLONG : ENOENT);
    bool has_device_prefix = wcsncmp(whole, L"\\\\.\\", 4) == 0;
    bool has_prefix = has_device_prefix || wcsncmp(whole, L"\\\\?\\", 4) == 0;
    bool is_share = !has_prefix && whole[0] == L'\\';
    wide->is_device = has_device_prefix && !wcsstr(whole, L":\\");
    wcscpy(wide->text, has_prefix ? L"" : is_share ? L"\\\\?\\UNC" : L"\\\\?\\");
    wcscat(wide->text, whole + is_share);
    return true;
}

/* A device is not opened: a pipe's server would take that for its one client. */
bool look_at_file(const char *path, file_facts *facts) {
    wide_path wide;
    BY_HANDLE_FILE_INFORMATION found;
    *facts = (file_facts){0};
    if (!widen_path(path, &wide)) return false;
    if (wide.is_device) return true;
    HANDLE file = CreateFileW(wide.text, FILE_READ_ATTRIBUTES, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                              NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (file == INVALID_HANDLE_VALUE) return fail_with_last_error();
    if (GetFileInformationByHandle(file, &found))
        *facts =
            (file_facts){found.dwVolumeSerialNumber, (uint64_t)found.nFileIndexHigh << 32 | found.nFileIndexLow,
                         (uint64_t)found.nFileSizeHigh << 32 | found.nFileSizeLow,
                         (uint64_t)found.ftLastWriteTime.dwHighDateTime << 32 | found.ftLastWriteTime.dwLowDateTime,
                         found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY};
    CloseHandle(file);
    return true;
}

static bool get_attributes(const char *path, DWORD *attributes) {
    wide_path wide;
    if (!widen_path(path, &wide)) return false;
    *attributes = wide.is_device ? FILE_ATTRIBUTE_DEVICE : GetFileAttributesW(wide.text);
    return *attributes != INVALID_FILE_ATTRIBUTES || fail_with_last_error();
}

bool is_name_taken(const char *path) {
    DWORD attributes;
    return get_attributes(path, &attributes);
}

bool may_write_file(const char *path) {
    DWORD attributes;
    return get_attributes(path, &attributes) && (!(attributes & FILE_ATTRIBUTE_READONLY) || fail_with(EACCES));
}

/* A folder's read-only attribute does not guard what is in it. */
bool may_add_to_folder(const char *path) {
    DWORD attributes;
    return get_attributes(path, &attributes) && (attributes & FILE_ATTRIBUTE_DIRECTORY || fail_with(ENOTDIR));
}
#endif
