/* The little that the pool needs from the operating system. mingw and Apple have no <threads.h>. */
#ifndef LMB_BASE_THREAD_H
#define LMB_BASE_THREAD_H

#include <stdbool.h>
#include <stdint.h>

/* WebAssembly has threads only with shared memory. */
#if defined(__wasm__) && !defined(__wasm_atomics__)
#define LMB_HAS_THREADS 0
#else
#define LMB_HAS_THREADS 1
#endif

/* One turn of a busy wait. Later turns give the core away, in case the thread being waited for needs it. */
void lmb_thread_relax(uint32_t turn);

#if LMB_HAS_THREADS
#ifdef _WIN32
typedef void *lmb_thread_handle;
typedef struct lmb_monitor {
    void *lock, *changed; /* An SRWLOCK and a CONDITION_VARIABLE, without bringing in <windows.h>. */
} lmb_monitor;
#else
#include <pthread.h>
typedef pthread_t lmb_thread_handle;
typedef struct lmb_monitor {
    pthread_mutex_t lock;
    pthread_cond_t changed;
} lmb_monitor;
#endif

typedef struct lmb_thread {
    void (*run)(void *data);
    void *data;
    lmb_thread_handle handle;
} lmb_thread;

bool lmb_thread_start(lmb_thread *thread);
void lmb_thread_join(lmb_thread *thread);
uint32_t lmb_core_count(void);

void lmb_monitor_init(lmb_monitor *monitor);
void lmb_monitor_destroy(lmb_monitor *monitor);
void lmb_monitor_lock(lmb_monitor *monitor);
void lmb_monitor_unlock(lmb_monitor *monitor);
void lmb_monitor_wait(lmb_monitor *monitor);
void lmb_monitor_wake_all(lmb_monitor *monitor);
#endif

#endif
