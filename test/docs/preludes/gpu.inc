static lmb_model *flag;
static lmb_renderer *renderer;
static lmb_view_desc view;
static GLuint my_vbo;
static GLsizei index_count;
typedef struct { lmb_vec3 position, normal; } my_vertex;
