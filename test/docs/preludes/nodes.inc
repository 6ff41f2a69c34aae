static lmb_node_id root, car, soldier, platoon;
static lmb_material red;
