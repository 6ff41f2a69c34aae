/* Each command does its work and reports its own errors. */
#ifndef LIMBER_APP_COMMANDS_H
#define LIMBER_APP_COMMANDS_H

#include "console.h"
#include "options.h"

exit_status run_bake(const options *given);
exit_status run_info(const options *given);
exit_status run_pose(const options *given);
exit_status run_render(const options *given);
exit_status run_view(const options *given);
/* The version, and what this build has and lacks. */
exit_status print_version(void);

#endif
