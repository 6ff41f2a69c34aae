if(NOT TARGET limber-io)
  return()
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(tool_json REQUIRED IMPORTED_TARGET jansson)

add_executable(limber-tool arguments.c bake.c console.c gpu.c info.c input.c lone_model.c main.c measure.c options.c
  overrides.c paths.c pose.c summary.c)
limber_settings(limber-tool)
set_target_properties(limber-tool PROPERTIES OUTPUT_NAME limber)
target_compile_definitions(limber-tool PRIVATE _XOPEN_SOURCE=700 _FILE_OFFSET_BITS=64)
target_link_libraries(limber-tool PRIVATE limber::io PkgConfig::tool_json)
if(TARGET limber-gl)
  target_sources(limber-tool PRIVATE render.c)
  target_compile_definitions(limber-tool PRIVATE LIMBER_WITH_GL)
  target_link_libraries(limber-tool PRIVATE limber::gl)
endif()

# pkg-config looks again at each configure until it finds GLFW, so installing it later is enough.
pkg_check_modules(tool_window QUIET IMPORTED_TARGET glfw3>=3.3 epoxy stb)
if(TARGET limber-gl AND tool_window_FOUND)
  file(GLOB viewer CONFIGURE_DEPENDS view/*.c)
  target_sources(limber-tool PRIVATE ${viewer})
  target_include_directories(limber-tool PRIVATE .)
  target_compile_definitions(limber-tool PRIVATE LIMBER_WITH_VIEWER GLFW_INCLUDE_NONE)
  target_link_libraries(limber-tool PRIVATE PkgConfig::tool_window)
  set_target_properties(limber-tool PROPERTIES HAS_VIEWER ON)
endif()
