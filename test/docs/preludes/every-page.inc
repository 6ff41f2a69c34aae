/* What any fragment may take as given. A page's own prelude adds to these, and may hide them. Nothing here is run, so a
 * function of the reader's is just a pointer. */
static lmb_error error;
static lmb_context *context;
static lmb_stage *stage;
static lmb_world *world;
static lmb_graph *graph;
static lmb_model *model;
static lmb_mesh *mesh;
static lmb_rest_shape *shape;
static lmb_body_id body;
static lmb_actor_id id;
static lmb_vec3 position;
static lmb_quat rotation;
static double frame_seconds;
static uint32_t vertex_count, triangle_count, joint_count;
static const uint32_t *triangles;
static bool running;
