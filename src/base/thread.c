#ifdef __linux__
#define _GNU_SOURCE /* For sched_getaffinity. NOLINT(*-reserved-macro-identifier) */
#endif
#include "base/thread.h"

#if defined(__x86_64__) || defined(_M_X64)
#include <emmintrin.h>
#define PAUSE() _mm_pause()
#else
#define PAUSE() ((void)0)
#endif

enum { TURNS_BEFORE_YIELDING = 200 };

#if !LMB_HAS_THREADS
static void yield(void) {}

#elif defined(_WIN32)
#include <windows.h>

static DWORD WINAPI enter(void *thread) {
    ((lmb_thread *)thread)->run(((lmb_thread *)thread)->data);
    return 0;
}

bool lmb_thread_start(lmb_thread *thread) {
    thread->handle = CreateThread(NULL, 0, enter, thread, 0, NULL);
    return thread->handle != NULL;
}

void lmb_thread_join(lmb_thread *thread) {
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
}

static void yield(void) { SwitchToThread(); }
uint32_t lmb_core_count(void) { return GetActiveProcessorCount(ALL_PROCESSOR_GROUPS); }
void lmb_monitor_init(lmb_monitor *monitor) { *monitor = (lmb_monitor){0}; }
void lmb_monitor_destroy(lmb_monitor *monitor) { (void)monitor; }
void lmb_monitor_lock(lmb_monitor *monitor) { AcquireSRWLockExclusive((SRWLOCK *)&monitor->lock); }
void lmb_monitor_unlock(lmb_monitor *monitor) { ReleaseSRWLockExclusive((SRWLOCK *)&monitor->lock); }
void lmb_monitor_wake_all(lmb_monitor *monitor) { WakeAllConditionVariable((CONDITION_VARIABLE *)&monitor->changed); }
void lmb_monitor_wait(lmb_monitor *monitor) {
    SleepConditionVariableSRW((CONDITION_VARIABLE *)&monitor->changed, (SRWLOCK *)&monitor->lock, INFINITE, 0);
}

#else
#include <sched.h>
#include <unistd.h>

static void *enter(void *thread) {
    ((lmb_thread *)thread)->run(((lmb_thread *)thread)->data);
    return NULL;
}

bool lmb_thread_start(lmb_thread *thread) { return pthread_create(&thread->handle, NULL, enter, thread) == 0; }
void lmb_thread_join(lmb_thread *thread) { pthread_join(thread->handle, NULL); }
static void yield(void) { sched_yield(); }

uint32_t lmb_core_count(void) {
#ifdef __linux__
    cpu_set_t allowed; /* A container or `taskset` may allow fewer cores than the machine has. */
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return (uint32_t)CPU_COUNT(&allowed);
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 1 ? (uint32_t)online : 1;
}

void lmb_monitor_init(lmb_monitor *monitor) {
    pthread_mutex_init(&monitor->lock, NULL);
    pthread_cond_init(&monitor->changed, NULL);
}

void lmb_monitor_destroy(lmb_monitor *monitor) {
    pthread_cond_destroy(&monitor->changed);
    pthread_mutex_destroy(&monitor->lock);
}

void lmb_monitor_lock(lmb_monitor *monitor) { pthread_mutex_lock(&monitor->lock); }
void lmb_monitor_unlock(lmb_monitor *monitor) { pthread_mutex_unlock(&monitor->lock); }
void lmb_monitor_wait(lmb_monitor *monitor) { pthread_cond_wait(&monitor->changed, &monitor->lock); }
void lmb_monitor_wake_all(lmb_monitor *monitor) { pthread_cond_broadcast(&monitor->changed); }
#endif

void lmb_thread_relax(uint32_t turn) {
    if (turn < TURNS_BEFORE_YIELDING)
        PAUSE();
    else
        yield();
}
