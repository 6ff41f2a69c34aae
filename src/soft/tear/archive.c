/* A snapshot holds only the cuts. The shape is built again from them. */
#include "soft/tear/tear.h"

#include <string.h>

static uint32_t count_cuts(const lmb_tear *tear) {
    uint32_t count = 0;
    for (uint32_t seam = 0; tear && seam < tear->chart.seam_count; seam++) count += tear->cuts[seam];
    return count;
}

lmb_body *lmb_tears_archive(lmb_world *world, lmb_body *body, lmb_archive *archive) {
    uint32_t count =
        lmb_archive_value(archive, count_cuts(body->tear), lmb_shape_can_tear(body->shape) ? UINT32_MAX : 0);
    if (archive->failed || (!count && !body->tear)) return body;
    if (lmb_archive_checks(archive) && !lmb_archive_done(archive, lmb_tear_open(body, archive->error))) return body;
    lmb_tear *tear = body->tear;
    if (lmb_archive_checks(archive)) memset(tear->wanted, 0, tear->chart.seam_count);
    for (uint32_t i = 0, seam = 0; i < count && !archive->failed; i++, seam++) {
        while (lmb_archive_saves(archive) && !tear->cuts[seam]) seam++;
        seam = lmb_archive_value(archive, seam, tear->chart.seam_count - 1);
        if (lmb_archive_checks(archive)) tear->wanted[seam] = 1;
    }
    if (lmb_archive_loads(archive)) lmb_tear_commit(world, body);
    bool prepared =
        lmb_archive_checks(archive) && lmb_archive_done(archive, lmb_tear_prepare(world, body, archive->error));
    return prepared && tear->next.torn.shape ? &tear->next.body : body;
}
