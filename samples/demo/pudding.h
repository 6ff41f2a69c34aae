/* A fluted jelly with cream and a cherry, and a plate for it. Each stands on y = 0. */
#ifndef DEMO_PUDDING_H
#define DEMO_PUDDING_H

#include <limber/limber.h>

/* Of the plate's middle. */
#define PLATE_HEIGHT 0.03f

lmb_model *pudding_model(const lmb_context *context, lmb_error *error);
lmb_model *plate_model(const lmb_context *context, lmb_error *error);

#endif
