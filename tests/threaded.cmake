# The tests that start threads, for the thread sanitizer. The target `threaded` builds only what they need.
add_custom_target(threaded DEPENDS routecast_tool)

foreach(directory ${directories})
  file(GLOB sources CONFIGURE_DEPENDS ${directory}/*.cpp)
  routecast_files_matching("^TEST_CASE.*thread|\\[threads\\]" sources ${sources})
  if(sources)
    routecast_test_program(test_${directory} ${sources})
    add_test(NAME ${directory}_threads COMMAND test_${directory} "*thread*,[threads]")
    add_dependencies(threaded test_${directory})
  endif()
endforeach()

routecast_files_matching("def test_.*thread" scripts ${scripts})
foreach(script ${scripts})
  get_filename_component(name ${script} NAME_WE)
  string(REPLACE test_ cli_ name ${name})
  routecast_script_test(${name}_threads ${script} -k thread)
endforeach()
