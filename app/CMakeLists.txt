if(NOT TARGET limber-io)
  return()
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(tool_json REQUIRED IMPORTED_TARGET jansson)

add_executable(limber-tool arguments.c console.c info.c input.c lone_model.c main.c measure.c options.c overrides.c
  paths.c pose.c summary.c)
limber_settings(limber-tool)
set_target_properties(limber-tool PROPERTIES OUTPUT_NAME limber)
target_compile_definitions(limber-tool PRIVATE _XOPEN_SOURCE=700 _FILE_OFFSET_BITS=64)
target_link_libraries(limber-tool PRIVATE limber::io PkgConfig::tool_json)
if(TARGET limber-gl)
  target_sources(limber-tool PRIVATE render.c)
  target_compile_definitions(limber-tool PRIVATE LIMBER_WITH_GL)
  target_link_libraries(limber-tool PRIVATE limber::gl)
endif()
