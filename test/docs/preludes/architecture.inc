static void *(*my_allocate)(void *, size_t);
static void (*my_release)(void *, void *, size_t);
static void (*my_run_tasks)(void *, lmb_task *, void *, uint32_t);
static void (*my_log)(void *, const char *);
static void *my_heap, *my_scheduler;
