#include <limber/gl.h>
#include <limber/support.h>

#ifdef LIMBER_WITH_EGL
#include <dlfcn.h>
#include <epoxy/egl.h>
#include <stdlib.h>

enum { MOST_DEVICES = 16 };

struct lmb_headless {
    const lmb_context *context;
    EGLDisplay display;
    EGLContext gl;
};

/* libepoxy aborts if it needs a library that is not installed, so look first. It stays loaded, for libepoxy. */
static bool is_installed(const char *library) { return dlopen(library, RTLD_LAZY | RTLD_LOCAL) != NULL; }

static bool make_current(lmb_headless *headless, EGLenum api, EGLint renderable, const EGLint *version) {
    EGLConfig config;
    EGLint found = 0;
    const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, renderable, EGL_NONE};
    if (!eglBindAPI(api) || !eglChooseConfig(headless->display, wanted, &config, 1, &found) || !found) return false;
    headless->gl = eglCreateContext(headless->display, config, EGL_NO_CONTEXT, version);
    if (!headless->gl) return false;
    if (eglMakeCurrent(headless->display, EGL_NO_SURFACE, EGL_NO_SURFACE, headless->gl)) return true;
    eglDestroyContext(headless->display, headless->gl);
    return false;
}

static bool open_display(lmb_headless *headless, EGLenum platform, void *device) {
    static const EGLint desktop[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
    static const EGLint embedded[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
    headless->display = eglGetPlatformDisplayEXT(platform, device, NULL);
    if (!headless->display || !eglInitialize(headless->display, NULL, NULL)) return false;
    if ((is_installed("libOpenGL.so.0") || is_installed("libGL.so.1")) &&
        make_current(headless, EGL_OPENGL_API, EGL_OPENGL_BIT, desktop))
        return true;
    return is_installed("libGLESv2.so.2") && make_current(headless, EGL_OPENGL_ES_API, EGL_OPENGL_ES3_BIT, embedded);
}

static bool has_client_extension(const char *name) {
    return epoxy_extension_in_string(eglQueryString(EGL_NO_DISPLAY, EGL_EXTENSIONS), name);
}

/* Drivers other than Mesa's offer their GPUs only this way. */
static bool open_gpu(lmb_headless *headless) {
    EGLDeviceEXT devices[MOST_DEVICES];
    EGLint count = 0;
    if (!has_client_extension("EGL_EXT_platform_device") || !eglQueryDevicesEXT(MOST_DEVICES, devices, &count))
        return false;
    for (EGLint index = 0; index < count; index++) {
        const char *extensions = eglQueryDeviceStringEXT(devices[index], EGL_EXTENSIONS);
        if (!epoxy_extension_in_string(extensions, "EGL_MESA_device_software") &&
            open_display(headless, EGL_PLATFORM_DEVICE_EXT, devices[index]))
            return true;
    }
    return false;
}

static bool open_surfaceless(lmb_headless *headless) {
    return has_client_extension("EGL_MESA_platform_surfaceless") &&
           open_display(headless, EGL_PLATFORM_SURFACELESS_MESA, NULL);
}

lmb_headless *lmb_headless_create(const lmb_context *context, lmb_error *error) {
    lmb_headless *headless = lmb_allocate(context, 1, sizeof *headless, error);
    if (!headless) return NULL;
    headless->context = context;
    /* Mesa has no other switch for the warnings that it prints about each device it passes over. */
    setenv("EGL_LOG_LEVEL", "fatal", 0);
    if (epoxy_has_egl() && (open_gpu(headless) || open_surfaceless(headless))) return headless;
    lmb_free(context, headless);
    lmb_error_set(error, LMB_ERROR_UNSUPPORTED,
                  "found no EGL driver with OpenGL 3.3 or OpenGL ES 3.0; on Debian or Ubuntu, install libegl1, "
                  "libegl-mesa0, libgl1-mesa-dri and libopengl0");
    return NULL;
}

/* The display stays initialised: a process has only one for each device, and other contexts may be using it. Ending it
 * would also unload Mesa, whose one-off allocations a leak checker would then report. */
void lmb_headless_destroy(lmb_headless *headless) {
    if (!headless) return;
    if (eglGetCurrentContext() == headless->gl)
        eglMakeCurrent(headless->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(headless->display, headless->gl);
    lmb_free(headless->context, headless);
}

#else

lmb_headless *lmb_headless_create(const lmb_context *context, lmb_error *error) {
    (void)context;
    lmb_error_set(
        error, LMB_ERROR_UNSUPPORTED,
        "drawing with no window needs EGL, which this build lacks; install it (libegl-dev on Debian) and build "
        "limber again");
    return NULL;
}

void lmb_headless_destroy(lmb_headless *headless) { (void)headless; }

#endif
