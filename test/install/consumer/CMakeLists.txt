cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES C CXX)
# Large projects find a package more than once.
find_package(limber 0.1 REQUIRED COMPONENTS io)
find_package(limber 0.1 REQUIRED COMPONENTS io gl)

add_executable(draw draw.c)
target_link_libraries(draw PRIVATE limber::io limber::gl)

configure_file(${PROGRAM} main.cpp COPYONLY)
add_executable(game ${CMAKE_CURRENT_BINARY_DIR}/main.cpp)
target_link_libraries(game PRIVATE limber::limber)
