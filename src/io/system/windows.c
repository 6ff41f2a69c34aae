#include "io/c_locale.h"
#include "io/system/system.h"

#ifdef _WIN32
#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <windows.h>

enum { ANY_SHARING = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE };

/* These prefixes lift the limit of 260 characters. The second stands for the two backslashes before a server. */
static const wchar_t LONG_PREFIX[] = L"\\\\?\\", LONG_SHARE_PREFIX[] = L"\\\\?\\UNC\\", DEVICE_PREFIX[] = L"\\\\.\\";
enum { PREFIX_LENGTH = 4, SHARE_PREFIX_LENGTH = 8 };

typedef struct wide_path {
    wchar_t text[SHARE_PREFIX_LENGTH + LMB_PATH_SIZE];
    bool is_device;
} wide_path;

static SRWLOCK lock = SRWLOCK_INIT;

static bool fail_with(int cause) {
    errno = cause;
    return false;
}

static bool fail_with_last_error(void) {
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME: return fail_with(ENOENT);
    case ERROR_ACCESS_DENIED:
    case ERROR_SHARING_VIOLATION:
    case ERROR_WRITE_PROTECT: return fail_with(EACCES);
    case ERROR_FILE_EXISTS: return fail_with(EEXIST);
    case ERROR_DISK_FULL: return fail_with(ENOSPC);
    case ERROR_INVALID_NAME: return fail_with(EINVAL);
    case ERROR_NO_UNICODE_TRANSLATION: return fail_with(EILSEQ);
    case ERROR_INSUFFICIENT_BUFFER:
    case ERROR_MORE_DATA:
    case ERROR_FILENAME_EXCED_RANGE: return fail_with(ENAMETOOLONG);
    default: return fail_with(EIO);
    }
}

static bool to_wide(const char *text, wchar_t *wide, int room) {
    return MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, wide, room) || fail_with_last_error();
}

static bool to_utf8(const wchar_t *wide, char *text, int room) {
    return WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, wide, -1, text, room, NULL, NULL) ||
           fail_with_last_error();
}

static bool starts_with(const wchar_t *text, const wchar_t *start) { return wcsncmp(text, start, wcslen(start)) == 0; }

/* A prefix turns off the system's reading of slashes and "..", so the path is made whole first. That also turns a
 * reserved name, such as NUL, into its device's path. */
static bool widen_path(const char *path, wide_path *wide) {
    wchar_t given[LMB_PATH_SIZE], whole[LMB_PATH_SIZE];
    if (!*path) return fail_with(ENOENT);
    if (!to_wide(path, given, LMB_PATH_SIZE)) return false;
    for (wchar_t *slash = given; (slash = wcschr(slash, L'/'));) *slash = L'\\';
    DWORD length = GetFullPathNameW(given, LMB_PATH_SIZE, whole, NULL);
    if (!length) return fail_with_last_error();
    if (length >= LMB_PATH_SIZE) return fail_with(ENAMETOOLONG);
    wide->is_device = starts_with(whole, DEVICE_PREFIX) && !wcsstr(whole, L":\\");
    bool has_prefix = starts_with(whole, LONG_PREFIX) || starts_with(whole, DEVICE_PREFIX);
    bool is_share = !has_prefix && starts_with(whole, L"\\\\");
    wcscpy(wide->text, has_prefix ? L"" : is_share ? LONG_SHARE_PREFIX : LONG_PREFIX);
    wcscat(wide->text, is_share ? whole + 2 : whole);
    return true;
}

bool lmb_system_is_separator(char c) { return c == '/' || c == '\\'; }
bool lmb_system_is_remote(const char *path) {
    return lmb_system_is_separator(path[0]) && lmb_system_is_separator(path[1]);
}

size_t lmb_system_root_length(const char *path) {
    size_t length = 0;
    if (lmb_system_is_remote(path)) { /* The server and its share. */
        length = 2 + strcspn(path + 2, "/\\");
        if (path[length]) length += 1 + strcspn(path + length + 1, "/\\");
    } else if ((path[0] | 0x20) >= 'a' && (path[0] | 0x20) <= 'z' && path[1] == ':') {
        length = 2;
    }
    return length + lmb_system_is_separator(path[length]);
}

bool lmb_system_is_same_name(const char *a, const char *b) {
    wchar_t wide_a[MAX_PATH], wide_b[MAX_PATH];
    return to_wide(a, wide_a, MAX_PATH) && to_wide(b, wide_b, MAX_PATH) &&
           CompareStringOrdinal(wide_a, -1, wide_b, -1, TRUE) == CSTR_EQUAL;
}

/* Opens a file or a folder, through any link, or gives NULL. A device is never opened: that alone may act on it. */
static HANDLE open_entry(const char *path, DWORD access, lmb_entry_kind *kind) {
    wide_path wide;
    BY_HANDLE_FILE_INFORMATION facts;
    *kind = LMB_ENTRY_UNKNOWN;
    if (!widen_path(path, &wide)) return NULL;
    if (wide.is_device) {
        *kind = LMB_ENTRY_DEVICE;
        errno = ENODEV;
        return NULL;
    }
    HANDLE entry = CreateFileW(wide.text, access, ANY_SHARING, NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (entry == INVALID_HANDLE_VALUE) return fail_with_last_error(), NULL;
    if (GetFileType(entry) != FILE_TYPE_DISK || !GetFileInformationByHandle(entry, &facts))
        *kind = LMB_ENTRY_DEVICE;
    else
        *kind = facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? LMB_ENTRY_FOLDER : LMB_ENTRY_FILE;
    return entry;
}

static DWORD attributes_of(const char *path) {
    wide_path wide;
    DWORD attributes = widen_path(path, &wide) ? GetFileAttributesW(wide.text) : 0;
    return attributes == INVALID_FILE_ATTRIBUTES ? 0 : attributes;
}

lmb_entry_kind lmb_system_kind(const char *path) {
    lmb_entry_kind kind;
    HANDLE entry = open_entry(path, FILE_READ_ATTRIBUTES, &kind);
    if (entry) CloseHandle(entry);
    return kind;
}

bool lmb_system_is_link(const char *path) { return attributes_of(path) & FILE_ATTRIBUTE_REPARSE_POINT; }

bool lmb_system_real_path(const char *path, char real[LMB_PATH_SIZE]) {
    wchar_t final[LMB_PATH_SIZE], *start = final;
    lmb_entry_kind kind;
    HANDLE entry = open_entry(path, FILE_READ_ATTRIBUTES, &kind);
    if (!entry) return false;
    DWORD length = GetFinalPathNameByHandleW(entry, final, LMB_PATH_SIZE, FILE_NAME_NORMALIZED);
    bool found = length ? length < LMB_PATH_SIZE || fail_with(ENAMETOOLONG) : fail_with_last_error();
    CloseHandle(entry);
    if (!found) return false;
    if (starts_with(final, LONG_SHARE_PREFIX)) {
        start += SHARE_PREFIX_LENGTH - 2;
        *start = L'\\';
    } else if (starts_with(final, LONG_PREFIX)) {
        start += PREFIX_LENGTH;
    }
    for (wchar_t *slash = start; (slash = wcschr(slash, L'\\'));) *slash = L'/';
    return to_utf8(start, real, LMB_PATH_SIZE);
}

void lmb_system_list(const char *folder, void (*visit)(void *user, const char *name), void *user) {
    char text[LMB_PATH_SIZE];
    wide_path pattern;
    WIN32_FIND_DATAW entry;
    if (snprintf(text, sizeof text, "%s/*", folder) >= (int)sizeof text || !widen_path(text, &pattern)) return;
    HANDLE entries = FindFirstFileW(pattern.text, &entry);
    if (entries == INVALID_HANDLE_VALUE) return;
    do {
        if (to_utf8(entry.cFileName, text, sizeof text)) visit(user, text);
    } while (FindNextFileW(entries, &entry));
    FindClose(entries);
}

/* Takes over the handle. */
static FILE *stream_of(HANDLE handle, bool to_write) {
    if (handle == INVALID_HANDLE_VALUE) return fail_with_last_error(), NULL;
    int descriptor = _open_osfhandle((intptr_t)handle, _O_BINARY | _O_NOINHERIT | (to_write ? _O_WRONLY : _O_RDONLY));
    FILE *file = descriptor < 0 ? NULL : _fdopen(descriptor, to_write ? "wb" : "rb");
    if (file) return file;
    if (descriptor < 0)
        CloseHandle(handle);
    else
        _close(descriptor);
    errno = EMFILE;
    return NULL;
}

lmb_entry_kind lmb_system_open_to_read(const char *path, FILE **file, uint64_t *size) {
    lmb_entry_kind kind;
    LARGE_INTEGER length;
    HANDLE entry = open_entry(path, GENERIC_READ, &kind);
    if (kind == LMB_ENTRY_FILE && !GetFileSizeEx(entry, &length)) {
        fail_with_last_error();
        kind = LMB_ENTRY_UNKNOWN;
    }
    if (kind != LMB_ENTRY_FILE) {
        if (entry) CloseHandle(entry);
        return kind;
    }
    *size = (uint64_t)length.QuadPart;
    *file = stream_of(entry, false);
    return *file ? kind : LMB_ENTRY_UNKNOWN;
}

static FILE *open_to_write(const char *path, DWORD disposition, DWORD attributes) {
    wide_path wide;
    if (!widen_path(path, &wide)) return NULL;
    return stream_of(CreateFileW(wide.text, GENERIC_WRITE, ANY_SHARING, NULL, disposition, attributes, NULL), true);
}

FILE *lmb_system_open_device(const char *path) { return open_to_write(path, OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL); }

bool lmb_system_may_write(const char *path) {
    return !(attributes_of(path) & FILE_ATTRIBUTE_READONLY) || fail_with(EACCES);
}

FILE *lmb_system_create_temporary(const char *path, const char *target) {
    (void)target;
    return open_to_write(path, CREATE_NEW, FILE_ATTRIBUTE_HIDDEN);
}

bool lmb_system_replace(const char *temporary, const char *target) {
    wide_path from, to;
    if (!widen_path(temporary, &from) || !widen_path(target, &to)) return false;
    SetFileAttributesW(from.text, FILE_ATTRIBUTE_ARCHIVE); /* Some file systems have no attributes. */
    return MoveFileExW(from.text, to.text, MOVEFILE_REPLACE_EXISTING) || fail_with_last_error();
}

void lmb_system_remove(const char *path) {
    wide_path wide;
    if (widen_path(path, &wide)) DeleteFileW(wide.text);
}

unsigned long lmb_system_process_id(void) { return GetCurrentProcessId(); }
void lmb_system_lock(void) { AcquireSRWLockExclusive(&lock); }
void lmb_system_unlock(void) { ReleaseSRWLockExclusive(&lock); }

/* The old msvcrt.dll has no locale per thread, so there the whole process changes; hence only if it must. */
bool lmb_c_locale_enter(lmb_c_locale *guard, lmb_error *error) {
    *guard = (lmb_c_locale){0};
    if (strcmp(localeconv()->decimal_point, ".") == 0) return true;
    guard->previous = _wcsdup(_wsetlocale(LC_NUMERIC, NULL));
    if (!guard->previous) return LMB_FAIL(error, LMB_ERROR_SYSTEM, "cannot switch to the \"C\" locale");
    guard->previous_scope = _configthreadlocale(_ENABLE_PER_THREAD_LOCALE);
    _wsetlocale(LC_NUMERIC, L"C");
    return true;
}

void lmb_c_locale_leave(lmb_c_locale *guard) {
    if (!guard->previous) return;
    _wsetlocale(LC_NUMERIC, guard->previous);
    if (guard->previous_scope > 0) _configthreadlocale(guard->previous_scope);
    free(guard->previous);
}
#endif
