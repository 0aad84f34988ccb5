# How our own programs (the tool, examples, benchmarks and tests) are built. None of it reaches users.

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

# Adds an executable with the project's warnings and tuning.
function(routecast_program name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE routecast::routecast)
  if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    # Without contraction a seed gives the same plan whether or not the processor fuses multiply and add.
    target_compile_options(${name} PRIVATE -Wall -Wextra -Wpedantic -Wconversion -fno-math-errno -ffp-contract=off
                           $<$<BOOL:${ROUTECAST_NATIVE}>:-march=native>)
  endif()
endfunction()

# Optimises a program less than a release build does, where compiling it takes longer than running it.
function(routecast_optimise name level)
  target_compile_options(${name} PRIVATE $<$<AND:$<CONFIG:Release>,$<CXX_COMPILER_ID:GNU,Clang>>:-O${level}>)
endfunction()
