# Writes each FOLDER/<name>.glsl into the header OUTPUT as `glsl_<name>`. They are arrays, not string literals, because
# C promises only 4,095 characters in a literal.
file(GLOB shaders ${FOLDER}/*.glsl)
set(text "")
foreach(shader IN LISTS shaders)
  get_filename_component(name ${shader} NAME_WE)
  file(READ ${shader} bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes ${bytes})
  string(APPEND text "static const char glsl_${name}[] = {${bytes}0};\n")
endforeach()
file(WRITE ${OUTPUT} "${text}")
