add_executable(limber-bench main.c cases.c run.c report.c skin.c skin_plain.c)
limber_settings(limber-bench)
target_link_libraries(limber-bench PRIVATE limber::limber)
target_compile_definitions(limber-bench PRIVATE _POSIX_C_SOURCE=200809L)

# The yardstick's flags are part of its definition, whatever the build type.
if(NOT MSVC)
  set_source_files_properties(skin_plain.c PROPERTIES COMPILE_OPTIONS "-O2;-fno-tree-vectorize;-ffp-contract=off")
endif()
