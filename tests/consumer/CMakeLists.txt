# A project of its own that uses routecast: as installed, or from git if ROUTECAST_URL is given.
cmake_minimum_required(VERSION 4.4)
project(consumer CXX)

if(ROUTECAST_URL)
  include(FetchContent)
  FetchContent_Declare(routecast GIT_REPOSITORY ${ROUTECAST_URL} GIT_TAG main)
  FetchContent_MakeAvailable(routecast)
else()
  find_package(routecast 0.1 REQUIRED)
endif()

add_executable(consumer main.cpp fleet.cpp)
target_link_libraries(consumer PRIVATE routecast::routecast)
target_compile_options(consumer PRIVATE -Wall -Wextra -Wpedantic -Wconversion -Werror)
