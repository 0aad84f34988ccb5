# A toolchain file: clang 22 with the sanitizers in ROUTECAST_SANITIZE, set up for the least time to build and run.
include(${CMAKE_CURRENT_LIST_DIR}/clang.cmake)
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES ROUTECAST_SANITIZE)
set(flags ${CMAKE_CXX_FLAGS_INIT} -g1 -Werror -D_GLIBCXX_ASSERTIONS -fsanitize=${ROUTECAST_SANITIZE} -fno-sanitize-recover=all)
if(ROUTECAST_SANITIZE MATCHES address)
  # The checks at every use of a pointer add a third to the build, and the address sanitizer finds most of what they
  # would. The `sanitize` preset has them all.
  list(APPEND flags -fno-sanitize=null,alignment,pointer-overflow,object-size,vptr,function
       -fsanitize-address-use-after-return=never -fsanitize-address-outline-instrumentation)
endif()

# Inlining is what makes sanitized code quick, and choosing its instructions well is what takes long. Leaving
# code generation to the linker lets the two have different levels.
list(APPEND flags -flto)
set(CMAKE_EXE_LINKER_FLAGS_INIT "-fuse-ld=lld -Wl,--lto-O0,--lto-CGO0")
if(ROUTECAST_SANITIZE STREQUAL thread) # whose operator new then takes the place of the one that counts allocations
  string(APPEND CMAKE_EXE_LINKER_FLAGS_INIT " -Wl,--allow-multiple-definition")
endif()
list(JOIN flags " " CMAKE_CXX_FLAGS_INIT)
unset(flags)
