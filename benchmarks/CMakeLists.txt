# Benchmarks are built on request: `cmake --build build/release --target benchmarks`, or one bench_<name>.
add_custom_target(benchmarks)
function(routecast_benchmark name)
  routecast_program(bench_${name} EXCLUDE_FROM_ALL ${ARGN})
  target_compile_definitions(bench_${name} PRIVATE ROUTECAST_SHARED_DIR="${ROUTECAST_SHARED_DIR}")
  add_dependencies(benchmarks bench_${name})
endfunction()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source ${sources})
  get_filename_component(name ${source} NAME_WE)
  routecast_benchmark(${name} ${source})
endforeach()
target_link_libraries(bench_pooling PRIVATE optional_cbc)
target_link_libraries(bench_roads PRIVATE $<TARGET_NAME_IF_EXISTS:routecast::osm>)

file(GLOB sources CONFIGURE_DEPENDS features/*.cpp)
routecast_benchmark(features ${sources})
