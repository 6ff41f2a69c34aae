/* limber-bench-load: how the time and memory of loading grow when a model is ten times the size. */
#include <limber/io.h>
#include <limber/support.h>

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { GROWTH = 10, RUNS = 5, PATH_SIZE = 256 };

typedef struct extent {
    int objects, columns, rows;
} extent;

typedef struct cost {
    double seconds, bytes;
} cost;

/* Each object is a rippled grid with UVs and no normals, as from a scanner. */
static bool write_obj(const char *path, extent size) {
    FILE *file = fopen(path, "w");
    if (!file) return false;
    for (int object = 0, first = 1; object < size.objects; object++, first += size.rows * size.columns) {
        fprintf(file, "o part_%d\n", object);
        for (int row = 0; row < size.rows; row++)
            for (int column = 0; column < size.columns; column++)
                fprintf(file, "v %d %.4f %d\nvt %.5f %.5f\n", column, object + 0.1 * sin(row + 2.0 * column), row,
                        (double)column / size.columns, (double)row / size.rows);
        for (int v = first; v < first + (size.rows - 1) * size.columns; v++)
            if ((v - first + 1) % size.columns)
                fprintf(file, "f %d/%d %d/%d %d/%d %d/%d\n", v, v, v + size.columns, v + size.columns,
                        v + size.columns + 1, v + size.columns + 1, v + 1, v + 1);
    }
    return fclose(file) == 0;
}

static cost used_so_far(void) {
    struct timespec clock;
    struct rusage usage;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &clock);
    getrusage(RUSAGE_SELF, &usage);
    return (cost){(double)clock.tv_sec + 1e-9 * (double)clock.tv_nsec, 1024.0 * (double)usage.ru_maxrss};
}

static bool load_and_save(const char *path, const char *copy, cost *taken) {
    lmb_error error;
    cost before = used_so_far();
    lmb_model *model = lmb_model_load(path, NULL, &error);
    cost after = used_so_far();
    *taken = (cost){after.seconds - before.seconds, after.bytes - before.bytes};
    bool done = model && (!copy || lmb_model_save(model, copy, NULL, NULL, &error));
    if (!done) fprintf(stderr, "limber-bench-load: %s\n", error.message);
    lmb_model_unref(model);
    return done;
}

/* In a process of its own, whose peak memory takes in what libraries allocate. `copy` may be NULL. */
static bool load_in_child(const char *path, const char *copy, cost *taken) {
    int ends[2];
    if (pipe(ends) != 0) return false;
    pid_t child = fork();
    if (child == 0) _exit(!load_and_save(path, copy, taken) || write(ends[1], taken, sizeof *taken) < 0);
    close(ends[1]);
    bool done = child > 0 && read(ends[0], taken, sizeof *taken) == (ssize_t)sizeof *taken;
    close(ends[0]);
    return done && waitpid(child, NULL, 0) == child;
}

static bool least_cost(const char *path, cost *least) {
    *least = (cost){INFINITY, INFINITY};
    for (int run = 0; run < RUNS; run++) {
        cost taken;
        if (!load_in_child(path, NULL, &taken)) return false;
        *least = (cost){fmin(least->seconds, taken.seconds), fmin(least->bytes, taken.bytes)};
    }
    return true;
}

static const char *const FORMATS[] = {"obj", "glb", "gltf"};
enum { FORMAT_COUNT = sizeof FORMATS / sizeof *FORMATS };

static bool measure(const char *folder, extent size, cost costs[FORMAT_COUNT]) {
    char paths[FORMAT_COUNT][PATH_SIZE];
    for (int f = 0; f < FORMAT_COUNT; f++) snprintf(paths[f], PATH_SIZE, "%s/model.%s", folder, FORMATS[f]);
    bool done = write_obj(paths[0], size);
    for (int f = 0; done && f < FORMAT_COUNT; f++)
        done = (f == 0 || load_in_child(paths[0], paths[f], &costs[f])) && least_cost(paths[f], &costs[f]);
    for (int f = 0; f < FORMAT_COUNT; f++) remove(paths[f]);
    return done;
}

static bool compare(const char *folder, const char *grown, extent small, extent large) {
    cost a[FORMAT_COUNT], b[FORMAT_COUNT];
    if (!measure(folder, small, a) || !measure(folder, large, b)) return false;
    for (int f = 0; f < FORMAT_COUNT; f++)
        printf("%-9s %-5s %8.1f to %8.1f ms %5.1fx  %7.1f to %7.1f MB %5.1fx\n", grown, FORMATS[f], 1e3 * a[f].seconds,
               1e3 * b[f].seconds, b[f].seconds / a[f].seconds, a[f].bytes / 1e6, b[f].bytes / 1e6,
               b[f].bytes / a[f].bytes);
    return fflush(stdout) == 0;
}

int main(void) {
    char folder[] = "/tmp/limber-bench-XXXXXX";
    if (!mkdtemp(folder)) return EXIT_FAILURE;
    bool done = compare(folder, "vertices", (extent){1, 316, 316}, (extent){1, 1000, 1000}) &&
                compare(folder, "objects", (extent){2000, 4, 4}, (extent){2000 * GROWTH, 4, 4});
    rmdir(folder);
    return done ? EXIT_SUCCESS : EXIT_FAILURE;
}
