# Each example is a program of its own, and runs as a test.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source ${sources})
  get_filename_component(name ${source} NAME_WE)
  routecast_program(example_${name} ${source})
  if(name MATCHES "courier_batches|predict_cost") # these two train a model
    routecast_optimise(example_${name} 1)
  else()
    routecast_optimise(example_${name} 0)
  endif()
  if(NOT name STREQUAL run_sklearn_model) # needs a model, which cli_sklearn_import gives it
    add_test(NAME example_${name} COMMAND example_${name})
  endif()
endforeach()
