file(GLOB sources CONFIGURE_DEPENDS *.cpp)
routecast_program(routecast_tool ${sources})
target_link_libraries(routecast_tool PRIVATE CLI11::CLI11 $<TARGET_NAME_IF_EXISTS:routecast::osm>)
target_compile_definitions(routecast_tool PRIVATE ROUTECAST_VERSION="${PROJECT_VERSION}")
set_target_properties(routecast_tool PROPERTIES OUTPUT_NAME routecast RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# Files that instantiate the same templates compile together, to shorten the build.
set_target_properties(routecast_tool PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
set_source_files_properties(simulate.cpp selector_commands.cpp PROPERTIES UNITY_GROUP cities)
set_source_files_properties(cost_commands.cpp solve_tsppd.cpp PROPERTIES UNITY_GROUP costs)
set_source_files_properties(check.cpp dispatch.cpp generate.cpp json_files.cpp main.cpp road_commands.cpp
                            PROPERTIES UNITY_GROUP files)

# An installed tool must run where the loader cannot find fmt's shared library.
target_compile_definitions(routecast_tool PRIVATE FMT_HEADER_ONLY=1)
target_link_options(routecast_tool PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--as-needed>)

if(ROUTECAST_INSTALL)
  set_target_properties(routecast_tool PROPERTIES INSTALL_RPATH_USE_LINK_PATH ${ROUTECAST_NATIVE})
  install(TARGETS routecast_tool)
endif()
