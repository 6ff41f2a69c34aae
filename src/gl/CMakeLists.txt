include(${PROJECT_SOURCE_DIR}/cmake/link_dependencies.cmake)

file(GLOB sources CONFIGURE_DEPENDS *.c compute/*.c)
file(GLOB shaders CONFIGURE_DEPENDS shaders/*.glsl)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/shader_text.h)
add_custom_command(OUTPUT ${embedded} DEPENDS ${shaders} embed.cmake COMMENT "Embedding the shaders" VERBATIM
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR}/shaders -DOUTPUT=${embedded}
    -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake)

add_library(limber-gl ${sources} ${embedded})
add_library(limber::gl ALIAS limber-gl)
limber_library_settings(limber-gl)
target_include_directories(limber-gl SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(limber-gl PRIVATE _POSIX_C_SOURCE=200809L EGL_NO_X11)
# libepoxy opens EGL and GL when they are first used, so a program that never draws runs without them.
limber_link_dependencies(limber-gl epoxy)
target_link_libraries(limber-gl PUBLIC limber::limber PRIVATE ${CMAKE_DL_LIBS})

option(LIMBER_EGL "Use EGL to draw with no display, if it is found" ON)
if(LIMBER_EGL AND UNIX AND NOT APPLE)
  find_path(LIMBER_EGL_INCLUDE_DIR EGL/eglplatform.h)
  mark_as_advanced(LIMBER_EGL_INCLUDE_DIR)
endif()
if(LIMBER_EGL AND LIMBER_EGL_INCLUDE_DIR AND EXISTS "${LIMBER_EPOXY_INCLUDE_DIR}/epoxy/egl.h")
  target_include_directories(limber-gl SYSTEM PRIVATE "${LIMBER_EGL_INCLUDE_DIR}")
  target_compile_definitions(limber-gl PUBLIC $<BUILD_INTERFACE:LIMBER_WITH_EGL>)
else()
  message(STATUS "Without EGL (libegl-dev on Debian): drawing needs a window")
endif()
