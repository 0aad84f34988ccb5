# Each group of targets joins a program that already compiles its readers, where it costs little.
target_sources(test_io PRIVATE text_targets.cpp)
target_sources(test_road PRIVATE road_targets.cpp)
target_sources(test_guide PRIVATE model_targets.cpp)

if(CMAKE_UNITY_BUILD)  # for clang-tidy
  target_sources(routecast_tool PRIVATE dispatch_targets.cpp)
  target_compile_definitions(routecast_tool PRIVATE ROUTECAST_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  add_library(fuzzer_main OBJECT main.cpp)
  target_link_libraries(fuzzer_main PRIVATE routecast::routing)
endif()

# A sanitizer reserves far more addresses than this.
if(CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT CMAKE_CXX_FLAGS MATCHES sanitize)
  add_test(NAME io_within_1gb COMMAND sh -c "ulimit -v 1000000 && exec \"$0\" '[limits]'" $<TARGET_FILE:test_io>)
endif()

option(ROUTECAST_FUZZ "Add the libFuzzer program that tests/fuzz/run builds; needs clang" OFF)
if(ROUTECAST_FUZZ)
  set(sanitize -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
  routecast_program(fuzzer text_targets.cpp model_targets.cpp dispatch_targets.cpp road_targets.cpp main.cpp)
  target_link_libraries(fuzzer PRIVATE $<TARGET_NAME_IF_EXISTS:routecast::osm>)
  target_compile_definitions(fuzzer PRIVATE _GLIBCXX_ASSERTIONS ROUTECAST_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_compile_options(fuzzer PRIVATE -O1 -gline-tables-only ${sanitize}
                         -fsanitize-ignorelist=${CMAKE_CURRENT_SOURCE_DIR}/ignorelist.txt)
  target_link_options(fuzzer PRIVATE ${sanitize})
endif()
