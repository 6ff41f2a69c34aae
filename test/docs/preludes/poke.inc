static lmb_vec3 hit_point, ray_direction;
