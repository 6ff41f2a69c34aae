// Never runs, but OpenGL ES links no program without one.
void main() {}
