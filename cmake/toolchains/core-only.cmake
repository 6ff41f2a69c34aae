# Defaults for a target that has none of the libraries which the rest needs: the core alone, without debug information.
foreach(part IO GL PROGRAMS)
  set(LIMBER_${part} OFF CACHE BOOL "")
endforeach()
set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type")
set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG" CACHE STRING "")
