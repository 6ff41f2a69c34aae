static lmb_vec3 places[100];
