/* The viewer's state, and its jobs, a file each. */
#ifndef LIMBER_APP_VIEW_VIEWER_H
#define LIMBER_APP_VIEW_VIEWER_H

#include "gl_window.h"
#include "input.h"
#include "measure.h"
#include "orbit.h"
#include "paths.h"
#include "widgets.h"

#include <limber/snapshot.h>

#include <GLFW/glfw3.h>

enum { PANEL_WIDTH = 320, TIMELINE_HEIGHT = 48, MOST_NOTICES = 4 };

/* Hashes of the files' sizes and dates. */
typedef struct file_stamps {
    uint64_t scene, models;
} file_stamps;

/* What is open. A load makes a new one, so that a failure leaves the old as it was. */
typedef struct document {
    options given;
    char path[PATH_SIZE];
    input in;
    lmb_renderer *renderer;
    file_stamps tried, last_seen; /* At the last load, even one that failed, and at the last look. */
    uint64_t loaded_scene;
    bool tuned;   /* It differs from what the files and the options give. */
    bool unsaved; /* It was tuned since the last save. */
} document;

typedef struct player {
    bool playing, seeking;
    double time, goal; /* Where the picture is, and where the user has asked for it. */
    double span;       /* Of the timeline. */
    lmb_stage *frozen; /* Shown while a simulation is replayed from its start. */
    lmb_bounds home;   /* The whole of a clip's motion, or where a simulation starts. */
} player;

typedef enum gesture { IDLE, PRESSING, ORBITING, PANNING, PULLING, STIRRING, CUTTING } gesture;

/* The pointer, while a button is down over the picture. */
typedef struct hand {
    gesture gesture;
    float x, y; /* Where it was last heeded. */
    lmb_stage_hit hit;
    lmb_body_id body;  /* The one it holds. */
    uint32_t particle; /* The one nearest to the hold. */
} hand;

/* A snapshot of the stage, to come back to. */
typedef struct moment {
    void *bytes;
    size_t size;
} moment;

enum { STEER_AWAY = 1, STEER_LEFT = 2, STEER_NEARER = 4, STEER_RIGHT = 8 };

typedef struct steering {
    unsigned keys;    /* Those held. */
    lmb_body_id body; /* The one that they drive. */
} steering;

typedef enum notice_kind { NEWS, WARNING, FAILURE } notice_kind;

typedef struct notice {
    notice_kind kind;
    double expiry;
    char text[400];
} notice;

/* Smoothed over recent frames. */
typedef struct frame_cost {
    double update_seconds, draw_seconds, speed;
    bool warm; /* The first frame, which compiles shaders and uploads meshes, has been drawn. */
} frame_cost;

typedef struct viewer {
    GLFWwindow *window;
    widgets ui;
    document *open;
    char save_path[PATH_SIZE]; /* Empty until it is named or first used. */
    player player;
    orbit orbit;
    hand hand;
    bool knife; /* Its key is held, so a drag cuts. */
    steering steering;
    moment kept;
    uint32_t object; /* The selection: an index into the scene's objects, and a part of that one. */
    int part;
    uint32_t chain; /* Of its springs, the one whose sliders show. */
    uint32_t overlays;
    frame_cost cost;
    notice notices[MOST_NOTICES];
    int notice_count;
    float panel_offset, clips_offset;
    bool reveal_clip, help_shown;
    bool stale; /* The window needs drawing. */
} viewer;

/* window.c */

bool open_window(viewer *v, const options *given, lmb_error *error);
/* Catches up with its size and scale. False if there is nothing to draw on, as when it is minimised. */
bool measure_window(viewer *v);
void show_title(const viewer *v);
rect window_area(const viewer *v);
rect picture_area(const viewer *v);
float picture_aspect(const viewer *v);

/* events.c */

void listen_to_window(viewer *v);
void draw_help(viewer *v);

/* document.c */

bool open_document(viewer *v, const options *given, lmb_error *error);
void close_document(viewer *v);
/* These report a failure in the window and keep what was open. */
void open_dropped_file(viewer *v, const char *path);
void reload_document(viewer *v);
void reload_if_changed(viewer *v);
/* Whether the scene file is no longer the one that was loaded, as when its reload has failed. */
bool is_outdated(const document *open);
/* After the open scene file was overwritten with what is shown. */
void adopt_saved_file(document *open);

/* save.c */

/* Writes where `save_scene` would save into `path`, which holds PATH_SIZE. */
void choose_save_path(const viewer *v, char *path);
void save_scene(viewer *v);

/* player.c */

/* After the stage was replaced or a clip changed. */
void reset_player(viewer *v);
const lmb_stage *shown_stage(const viewer *v);
bool is_moving(const viewer *v);
void seek(viewer *v, double time);
void step_frames(viewer *v, int count);
void advance_player(viewer *v, double seconds);
/* What shadows are fitted to. */
lmb_bounds lit_bounds(const viewer *v);
void frame_subject(viewer *v);

/* moment.c */

void keep_moment(viewer *v);
void return_to_moment(viewer *v);
void forget_moment(viewer *v);

/* steer.c */

/* Before the stage is advanced by that time. */
void steer(viewer *v, double seconds);

/* selection.c */

/* NULL if the scene has no object. */
lmb_actor_desc *selected_object(const viewer *v);
lmb_actor_id selected_actor(const viewer *v);
lmb_body_id selected_body(const viewer *v);
/* The desc of the body that moves the part or, if the object has none, its empty one. */
lmb_soft_desc *soft_of_part(lmb_actor_desc *object, const lmb_vertices *part);
lmb_soft_desc *selected_soft(const viewer *v);
void select_part(viewer *v, lmb_actor_id actor, int part);
/* Moves on by 1 or -1 objects. 0 moves on only if the selection no longer exists. */
void select_next(viewer *v, int direction);

/* edits.c: changes to the selected object. Clip -1 is the rest pose. */

int playing_clip(const viewer *v);
void choose_clip(viewer *v, int clip);
void choose_next_clip(viewer *v, int direction);
void choose_kind(viewer *v, lmb_soft_kind kind, lmb_jelly_structure structure);
void choose_raymarch(viewer *v, bool raymarch);
void switch_self_collision(viewer *v);
void choose_inertia(viewer *v, float inertia);
void choose_material(viewer *v, lmb_soft_material material);
void choose_spring(viewer *v, lmb_spring_settings settings);
void switch_model_springs(viewer *v);
/* Gives the objects of a fresh load the clips, kinds, materials and springs that they had before it. */
bool carry_edits(input *to, const input *from, lmb_error *error);

/* hand.c */

void press_hand(viewer *v, int mouse_button, int modifiers);
void move_hand(viewer *v);
void release_hand(viewer *v);
/* Ends a gesture with no poke. Call it before the stage is replaced. */
void cancel_hand(viewer *v);
void draw_hand(viewer *v);

/* notices.c. A failure stays until it is clicked or `clear_failures`; the others fade. */

void notify(viewer *v, notice_kind kind, const char *format, ...) LMB_PRINTF(3);
/* Also prints it. */
void notify_failure(viewer *v, const lmb_error *error);
void clear_failures(viewer *v);
void expire_notices(viewer *v);
void run_notices(viewer *v);

/* panel.c, the two files of sliders, clip_list.c and timeline.c draw and answer the event in hand, as widgets do. */

void run_panel(viewer *v);
void run_material_sliders(viewer *v, rect *column);
void run_spring_sliders(viewer *v, rect *column);
void run_clip_list(viewer *v, rect *column, float most_height);
void run_timeline(viewer *v);

#endif
