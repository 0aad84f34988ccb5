FetchContent_Declare(Catch2 GIT_REPOSITORY https://github.com/catchorg/Catch2 GIT_TAG v3.16.0 GIT_SHALLOW ON
                     SYSTEM EXCLUDE_FROM_ALL FIND_PACKAGE_ARGS CONFIG)
FetchContent_MakeAvailable(Catch2)
add_library(test_main INTERFACE)
if(TARGET Catch2::Catch2WithMain)
  target_link_libraries(test_main INTERFACE Catch2::Catch2WithMain)
else()
  add_library(catch_main STATIC support/main.cpp)
  target_link_libraries(catch_main PUBLIC Catch2::Catch2)
  routecast_optimise(catch_main 0)
  target_link_libraries(test_main INTERFACE catch_main)
endif()
target_compile_options(test_main INTERFACE $<$<CXX_COMPILER_ID:Clang>:-Wno-c2y-extensions>) # Catch2's __COUNTER__
target_include_directories(test_main INTERFACE .)
target_compile_definitions(test_main INTERFACE ROUTECAST_SHARED_DIR="${ROUTECAST_SHARED_DIR}"
                           ROUTECAST_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# Adds one program, compiled as one unit so that its files share their template instantiations.
function(routecast_test_program name)
  routecast_program(${name} ${ARGN})
  if(name MATCHES "core|metric|model|rules")
    routecast_optimise(${name} 0)
  else()
    routecast_optimise(${name} 1)
  endif()
  target_link_libraries(${name} PRIVATE test_main)
  target_compile_options(${name} PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-UNDEBUG -Werror>)
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endfunction()

# Sets `result` to those of the files that have a line that matches.
function(routecast_files_matching pattern result)
  set(${result} "")
  foreach(source ${ARGN})
    file(STRINGS ${source} lines REGEX "${pattern}")
    if(lines)
      list(APPEND ${result} ${source})
    endif()
  endforeach()
  set(${result} "${${result}}" PARENT_SCOPE)
endfunction()

find_package(Python3 3.10 COMPONENTS Interpreter)

# Adds a test that is a Python script, with any further arguments.
function(routecast_script_test name script)
  add_test(NAME ${name} COMMAND ${Python3_EXECUTABLE} -B ${script} ${ARGN} WORKING_DIRECTORY ${PROJECT_BINARY_DIR})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 SKIP_REGULAR_EXPRESSION "OK \\(skipped="
                       DISABLED $<NOT:$<BOOL:${Python3_FOUND}>>
                       ENVIRONMENT "ROUTECAST=$<TARGET_FILE:routecast_tool>;ROUTECAST_SHARED=${ROUTECAST_SHARED_DIR}")
endfunction()

set(directories core metric road model route search learn cost dispatch guide pooling io rules) # rules: the user's own, through every layer
file(GLOB scripts CONFIGURE_DEPENDS cli/test_*.py)

option(ROUTECAST_THREADED_TESTS_ONLY "Keep only the tests with \"thread\" in their name, or tagged [threads]" OFF)
if(ROUTECAST_THREADED_TESTS_ONLY)
  include(threaded.cmake)
  return()
endif()

# A test with one of these tags needs something optional. It runs apart from the rest, or shows as skipped.
set(optional_tags shared osm cbc glpsol glibc)
include(CheckCXXSymbolExists)
find_program(ROUTECAST_GLPSOL glpsol)
check_cxx_symbol_exists(mallinfo2 malloc.h ROUTECAST_HAS_MALLINFO2)
set(has_cbc ${CBC_FOUND})
if(TARGET routecast::osm)
  set(has_osm TRUE)
endif()
set(has_glpsol ${ROUTECAST_GLPSOL})
if(NOT CMAKE_CXX_FLAGS MATCHES sanitize) # a sanitizer replaces glibc's allocator
  set(has_glibc ${ROUTECAST_HAS_MALLINFO2})
endif()
if(EXISTS ${ROUTECAST_SHARED_DIR}/data)
  set(has_shared TRUE)
endif()

# Adds a test that runs the command in ARGN if `condition` holds, and otherwise shows as skipped.
function(routecast_conditional_test name condition)
  if(${condition})
    add_test(NAME ${name} COMMAND ${ARGN})
  else()
    add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -E echo "skipped: ${condition} is false")
    set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "skipped")
  endif()
endfunction()

list(TRANSFORM optional_tags REPLACE ".+" "~[\\0]" OUTPUT_VARIABLE untagged)
list(JOIN untagged "" untagged)
foreach(directory ${directories})
  file(GLOB sources CONFIGURE_DEPENDS ${directory}/*.cpp)
  routecast_test_program(test_${directory} ${sources})
  add_test(NAME ${directory} COMMAND test_${directory} "${untagged}")
  foreach(tag ${optional_tags})
    routecast_files_matching("\\[${tag}\\]" tagged ${sources})
    if(tagged)
      routecast_conditional_test(${directory}_${tag} has_${tag} test_${directory} "[${tag}]")
    endif()
  endforeach()
endforeach()
target_link_libraries(test_road PRIVATE $<TARGET_NAME_IF_EXISTS:routecast::osm>)
target_link_libraries(test_pooling PRIVATE optional_cbc)
# glibc counts the freed blocks in its per-thread cache as allocated.
set_tests_properties(dispatch_glibc PROPERTIES ENVIRONMENT GLIBC_TUNABLES=glibc.malloc.tcache_count=0)

add_subdirectory(fuzz)

foreach(script ${scripts})
  get_filename_component(name ${script} NAME_WE)
  string(REPLACE test_ cli_ name ${name})
  routecast_script_test(${name} ${script})
endforeach()

routecast_script_test(layers ${CMAKE_CURRENT_SOURCE_DIR}/headers/test_layers.py)

if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
  set(misses ${CMAKE_CURRENT_SOURCE_DIR}/compile_fail/missed_concepts.cpp)
  add_library(concepts_met OBJECT ${misses})
  target_link_libraries(concepts_met PRIVATE routecast::routing)
  target_compile_options(concepts_met PRIVATE -O0)
  set(include_directories "$<TARGET_PROPERTY:test_core,INCLUDE_DIRECTORIES>")
  set(include_directories "$<FILTER:${include_directories},EXCLUDE,^(/usr|${PROJECT_SOURCE_DIR})/include$>")
  set(includes "-I${PROJECT_SOURCE_DIR}/include;$<LIST:TRANSFORM,${include_directories},PREPEND,-isystem>")
  separate_arguments(toolchain_flags NATIVE_COMMAND "${CMAKE_CXX_FLAGS}")
  list(FILTER toolchain_flags INCLUDE REGEX "^--gcc|^-stdlib")
  set(compiler ${CMAKE_CXX_COMPILER} ${toolchain_flags})

  # Adds a test that compiling `misses` with `flag` gives one short error that matches `pattern`.
  function(routecast_compile_error_test name flag pattern)
    add_test(NAME ${name}
             COMMAND ${CMAKE_COMMAND} "-DPATTERN=${pattern}"
                     "-DCOMMAND=${compiler};-std=c++20;-fsyntax-only;${flag};${includes};${misses}"
                     -P ${CMAKE_CURRENT_SOURCE_DIR}/compile_fail/expect_short_error.cmake)
  endfunction()
  foreach(concept Metric DestroyOperator Acceptance DispatchPolicy)
    routecast_compile_error_test(misses_${concept} -DMISS_${concept} ${concept})
  endforeach()
  foreach(flag fast-math finite-math-only)
    routecast_compile_error_test(refuses_${flag} -f${flag} "infinity and NaN")
  endforeach()

  # Every header, and a use of each front door, compiles without a warning.
  set(strict -fsyntax-only -Wall -Wextra -Wpedantic -Wconversion -Werror -DROUTECAST_LINKS_FMT "${includes}"
      -include ${CMAKE_CURRENT_BINARY_DIR}/all_headers.hpp ${CMAKE_CURRENT_SOURCE_DIR}/consumer/fleet.cpp)
  file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/include/*.hpp)
  if(NOT CBC_FOUND)
    list(FILTER headers EXCLUDE REGEX cbc_assigner)
  endif()
  if(NOT has_osm)
    list(FILTER headers EXCLUDE REGEX osm_file)
  endif()
  list(TRANSFORM headers REPLACE ".+" "#include <\\0>\n")
  list(JOIN headers "" headers)
  file(CONFIGURE OUTPUT all_headers.hpp CONTENT "${headers}")
  foreach(standard 20 23 26)
    add_test(NAME headers_cxx${standard} COMMAND ${compiler} -std=c++${standard} "${strict}" COMMAND_EXPAND_LISTS)
  endforeach()
endif()

if(ROUTECAST_INSTALL)
  routecast_script_test(consumer ${CMAKE_CURRENT_SOURCE_DIR}/consumer/test_consumer.py)
endif()
