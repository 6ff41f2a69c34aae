#include <limber/base.h>

uint32_t lmb_version(void) { return LMB_VERSION; }
