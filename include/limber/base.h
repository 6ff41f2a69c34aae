/* Errors, and the context: where memory, threads and warnings come from. */
#ifndef LIMBER_BASE_H
#define LIMBER_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define LMB_VERSION_MAJOR 0
#define LMB_VERSION_MINOR 1
#define LMB_VERSION_PATCH 0
/** As one number that rises with each release: 1.2.3 is 1002003. */
#define LMB_VERSION (LMB_VERSION_MAJOR * 1000000 + LMB_VERSION_MINOR * 1000 + LMB_VERSION_PATCH)

#if defined(_WIN32) && defined(LMB_BUILDING_SHARED)
#define LMB_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define LMB_API __attribute__((visibility("default")))
#else
#define LMB_API
#endif

/** A field left at 0 takes its default. Where that default is not zero, write this to ask for zero. */
#define LMB_ZERO 1e-30f

/** An index that names nothing. */
#define LMB_NONE UINT32_MAX

#ifdef __cplusplus
extern "C" {
#endif

/** The `LMB_VERSION` of the library that is running, for bindings and for programs that load it. */
LMB_API uint32_t lmb_version(void);

typedef enum lmb_error_code {
    LMB_OK,
    LMB_ERROR_ARGUMENT,    /**< A field or argument is missing, stale or out of range. */
    LMB_ERROR_MEMORY,      /**< The allocator refused. */
    LMB_ERROR_LIMIT,       /**< Past one of `lmb_limits`, or too much for your buffer. */
    LMB_ERROR_NOT_FOUND,   /**< Nothing has that name, or several do; or nothing is there. */
    LMB_ERROR_FILE,        /**< A file could not be read or written. */
    LMB_ERROR_FORMAT,      /**< A file's content is damaged or breaks its specification. */
    LMB_ERROR_UNSUPPORTED, /**< Valid, but this build or machine cannot do it. */
    LMB_ERROR_SYSTEM,      /**< The operating system or a driver failed, or a bake was cancelled. */
    LMB_ERROR_RELEASED     /**< It needs mesh content whose CPU copy was released. */
} lmb_error_code;

/** Written only by a call that fails, so it needs no clearing. Go by the code: the wording may change. */
typedef struct lmb_error {
    lmb_error_code code;
    char message[2048]; /**< UTF-8, one line, naming the place and the cause. */
} lmb_error;

/** Both functions or neither. They are called only from threads that call into the library, but from several at once if
 *  those share the context. */
typedef struct lmb_allocator {
    void *(*allocate)(void *user, size_t size); /**< Aligned as `malloc` aligns; NULL to refuse. */
    void (*release)(void *user, void *block, size_t size);
    void *user;
} lmb_allocator;

typedef void lmb_task(void *data, uint32_t index);

/** The host's task system, in place of the built-in pool. */
typedef struct lmb_tasks {
    /** Calls `task(data, i)` once for each i below `count`, in any order and on any threads, and returns when all have
     *  returned. `count` is at most the context's `thread_count`. Running them one after another is correct. */
    void (*run)(void *user, lmb_task *task, void *data, uint32_t count);
    void *user;
} lmb_tasks;

/** Every instruction set gives the same bits. */
typedef enum lmb_simd {
    LMB_SIMD_BEST,
    LMB_SIMD_SCALAR,
    LMB_SIMD_SSE2,
    LMB_SIMD_AVX2,
    LMB_SIMD_AVX512,
    LMB_SIMD_NEON,
    LMB_SIMD_WASM /**< WebAssembly's SIMD128. */
} lmb_simd;

/** Input past a limit is refused before it is allocated for. 0 takes the default shown. */
typedef struct lmb_limits {
    uint64_t file_bytes;    /**< One file: 1 GiB. */
    uint64_t decoded_bytes; /**< All that one model decodes to: 2 GiB. */
    uint32_t nodes;         /**< In one model: 1,000,000. */
    uint32_t node_depth;    /**< 4,096. */
    uint32_t image_side;    /**< Pixels: 16,384. */
    uint32_t particles;     /**< In one world: 4,000,000. */
    uint32_t substeps;      /**< In one step: 10,000. */
    uint32_t threads;       /**< 256. */
} lmb_limits;

/** Supplies memory, threads, warnings and limits to whatever is made with it, and must outlive all of that. Any number
 *  of threads may share one. Wherever a context is asked for, NULL means `malloc`, one thread, the best instruction
 *  set, the default limits and no warnings. */
typedef struct lmb_context lmb_context;

typedef struct lmb_context_desc {
    lmb_allocator allocator;
    lmb_tasks tasks;
    uint32_t thread_count; /**< Threads that work at once, the caller's included. 0 means one per core. */
    lmb_simd simd;         /**< One that this CPU lacks is an error. */
    /** Told of things that were worked around, on the thread that made the call. */
    void (*warn)(void *user, const char *message);
    void *warn_user;
    lmb_limits limits;
} lmb_context_desc;

/** `desc` may be NULL. Starts the built-in pool unless `tasks.run` is set. */
LMB_API lmb_context *lmb_context_create(const lmb_context_desc *desc, lmb_error *error);
/** Stops its threads. Drop all that was made with it first. */
LMB_API void lmb_context_destroy(lmb_context *context);
/** The caller's included; never 0. */
LMB_API uint32_t lmb_context_thread_count(const lmb_context *context);
/** The instruction set in use; never `LMB_SIMD_BEST`. */
LMB_API lmb_simd lmb_context_simd(const lmb_context *context);
/** The limits in force, with the defaults filled in. */
LMB_API lmb_limits lmb_context_limits(const lmb_context *context);

/** Whether this build and this CPU can run it. */
LMB_API bool lmb_simd_available(lmb_simd simd);
/** "best", "scalar", "sse2", "avx2", "avx512", "neon" or "wasm"; NULL past the last one. */
LMB_API const char *lmb_simd_name(lmb_simd simd);

#ifdef __cplusplus
}
#endif
#endif
