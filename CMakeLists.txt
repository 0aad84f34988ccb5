cmake_minimum_required(VERSION 4.4)
project(routecast VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Pickup-and-delivery and electric dial-a-ride routing, with learning built in")

if((CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16) OR
   (CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 22))
  message(FATAL_ERROR "routecast needs GCC 16 or clang 22, but ${CMAKE_CXX_COMPILER} is version "
          "${CMAKE_CXX_COMPILER_VERSION}. Install GCC 16 (g++-16, or conda-forge's gxx=16), then configure an "
          "empty build directory with CXX set to it.")
endif()

option(ROUTECAST_BUILD_TOOL "Build the routecast command-line tool" ${PROJECT_IS_TOP_LEVEL})
option(ROUTECAST_BUILD_TESTS "Build the tests, examples and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(ROUTECAST_INSTALL "Generate install rules" ${PROJECT_IS_TOP_LEVEL})
option(ROUTECAST_NATIVE "Tune our own programs for this processor (never exported)" OFF)
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, Debug, RelWithDebInfo, MinSizeRel or None" FORCE)
endif()

include(FetchContent)
include(GNUInstallDirs)

# ---- The library

# Adds routecast::<component>, which owns the headers that match the globs in ARGN.
function(routecast_add_component component)
  add_library(routecast_${component} INTERFACE)
  add_library(routecast::${component} ALIAS routecast_${component})
  set_target_properties(routecast_${component} PROPERTIES EXPORT_NAME ${component})
  list(TRANSFORM ARGN PREPEND include/routecast/)
  file(GLOB headers CONFIGURE_DEPENDS ${ARGN})
  target_sources(routecast_${component} INTERFACE FILE_SET HEADERS BASE_DIRS include FILES ${headers})
endfunction()

routecast_add_component(routing core/*.hpp metric/*.hpp model/*.hpp route/*.hpp search/*.hpp search/*/*.hpp
                        dispatch/*.hpp dispatch/*/*.hpp guide/*.hpp road/*.hpp)
routecast_add_component(learn learn/*.hpp cost/*.hpp pooling/*.hpp)
routecast_add_component(io io/*.hpp io/*/*.hpp)
routecast_add_component(routecast *.hpp)

find_package(Threads REQUIRED)
target_compile_features(routecast_routing INTERFACE cxx_std_20)
target_link_libraries(routecast_routing INTERFACE Threads::Threads)
target_link_libraries(routecast_learn INTERFACE routecast::routing)
target_link_libraries(routecast_io INTERFACE routecast::routing)
target_link_libraries(routecast_routecast INTERFACE routecast::learn routecast::io)

# `solve` for the built-in metrics, compiled once for the projects that link it. An installation has its source.
add_library(routecast_precompiled STATIC EXCLUDE_FROM_ALL include/routecast/precompiled.cpp)
add_library(routecast::precompiled ALIAS routecast_precompiled)
target_link_libraries(routecast_precompiled PUBLIC routecast::routing)
target_compile_definitions(routecast_precompiled INTERFACE ROUTECAST_PRECOMPILED)

# ---- Dependencies

# Links a component to TARGET, which the enclosing project has defined or find_package finds. Otherwise the package
# is declared for download, and listed in the component's property ROUTECAST_MISSING.
function(routecast_add_dependency component package)
  cmake_parse_arguments(arg "" "TARGET;VERSION;GIT;TAG;HEADERS" "" ${ARGN})
  if(NOT TARGET ${arg_TARGET})
    find_package(${package} ${arg_VERSION} CONFIG QUIET)
  endif()
  if(TARGET ${arg_TARGET})
    target_link_libraries(routecast_${component} INTERFACE ${arg_TARGET})
    # An installation looks the package up again where it is used.
    set_property(TARGET routecast_routing APPEND_STRING PROPERTY ROUTECAST_LOOKUPS
                 "routecast_find_dependency(${component} ${arg_TARGET} ${package} ${arg_VERSION})\n")
    return()
  endif()
  # Only the headers are used, so SOURCE_SUBDIR keeps the package's own CMakeLists.txt out of the build.
  FetchContent_Declare(routecast_${package} GIT_REPOSITORY ${arg_GIT} GIT_TAG ${arg_TAG} GIT_SHALLOW ON
                       SOURCE_SUBDIR no-cmake-project)
  set_property(TARGET routecast_${component} APPEND PROPERTY ROUTECAST_MISSING ${package})
  set_property(TARGET routecast_${component} PROPERTY ROUTECAST_HEADERS_${package} ${arg_HEADERS})
endfunction()

# Downloads the missing packages of a component. An installation includes their headers.
function(routecast_download_dependencies component)
  get_property(packages TARGET routecast_${component} PROPERTY ROUTECAST_MISSING)
  foreach(package IN LISTS packages)
    message(STATUS "routecast: ${package} is not installed; downloading it")
    FetchContent_MakeAvailable(routecast_${package})
    FetchContent_GetProperties(routecast_${package} SOURCE_DIR source_directory)
    get_property(headers TARGET routecast_${component} PROPERTY ROUTECAST_HEADERS_${package})
    set(destination ${CMAKE_INSTALL_INCLUDEDIR}/routecast-dependencies/${package})
    target_include_directories(routecast_${component} SYSTEM INTERFACE
                               "$<BUILD_INTERFACE:${source_directory}/${headers}>")
    if(ROUTECAST_INSTALL)
      target_include_directories(routecast_${component} INTERFACE "$<INSTALL_INTERFACE:${destination}>")
      install(DIRECTORY "${source_directory}/${headers}/" DESTINATION ${destination} PATTERN .git EXCLUDE)
    endif()
  endforeach()
  set_property(TARGET routecast_${component} PROPERTY ROUTECAST_MISSING)
endfunction()

# Downloads for the components that a target in `directory`, or below it, links.
function(routecast_download_for_consumers directory)
  get_directory_property(targets DIRECTORY "${directory}" BUILDSYSTEM_TARGETS)
  list(FILTER targets EXCLUDE REGEX "^routecast_(routing|learn|io|routecast)$")
  foreach(target IN LISTS targets)
    get_property(own TARGET ${target} PROPERTY LINK_LIBRARIES)
    get_property(exported TARGET ${target} PROPERTY INTERFACE_LINK_LIBRARIES)
    foreach(component learn io)
      if("${own};${exported}" MATCHES "routecast(::|_)(${component}|routecast)" OR
         (component STREQUAL "io" AND "${own};${exported}" MATCHES "routecast::osm"))
        routecast_download_dependencies(${component})
      endif()
    endforeach()
  endforeach()
  get_directory_property(subdirectories DIRECTORY "${directory}" SUBDIRECTORIES)
  foreach(subdirectory IN LISTS subdirectories)
    routecast_download_for_consumers("${subdirectory}")
  endforeach()
endfunction()

routecast_add_dependency(routing fmt TARGET fmt::fmt GIT https://github.com/fmtlib/fmt TAG 12.2.0 HEADERS include)
routecast_add_dependency(learn Eigen3 TARGET Eigen3::Eigen GIT https://gitlab.com/libeigen/eigen TAG 5.0.1 HEADERS .)
routecast_add_dependency(learn xsimd TARGET xsimd # xtensor 0.27 needs a version below 14
                         GIT https://github.com/xtensor-stack/xsimd TAG 13.2.0 HEADERS include)
routecast_add_dependency(learn xtl TARGET xtl GIT https://github.com/xtensor-stack/xtl TAG 0.8.2 HEADERS include)
routecast_add_dependency(learn xtensor TARGET xtensor
                         GIT https://github.com/xtensor-stack/xtensor TAG 0.27.1 HEADERS include)
routecast_add_dependency(io nlohmann_json TARGET nlohmann_json::nlohmann_json
                         GIT https://github.com/nlohmann/json TAG v3.12.0 HEADERS include)
routecast_add_dependency(io pegtl TARGET taocpp::pegtl VERSION 3
                         GIT https://github.com/taocpp/PEGTL TAG 3.2.8 HEADERS include)

# Reading OpenStreetMap is optional. libosmium has no package configuration, so an installation repeats this lookup.
set(osm_lookup [=[
find_path(ROUTECAST_OSMIUM_DIR osmium/version.hpp)
find_path(ROUTECAST_PROTOZERO_DIR protozero/version.hpp)
find_package(ZLIB QUIET)
find_package(EXPAT QUIET)
if(ROUTECAST_OSMIUM_DIR AND ROUTECAST_PROTOZERO_DIR AND ZLIB_FOUND AND EXPAT_FOUND AND NOT TARGET routecast::osm)
  add_library(routecast::osm INTERFACE IMPORTED GLOBAL)
  target_include_directories(routecast::osm INTERFACE ${ROUTECAST_OSMIUM_DIR} ${ROUTECAST_PROTOZERO_DIR})
  target_link_libraries(routecast::osm INTERFACE routecast::io ZLIB::ZLIB EXPAT::EXPAT)
  target_compile_definitions(routecast::osm INTERFACE ROUTECAST_HAS_OSM)
endif()
]=])
cmake_language(EVAL CODE "${osm_lookup}")

if(TARGET fmt::fmt)
  target_compile_definitions(routecast_routing INTERFACE ROUTECAST_LINKS_FMT)
else()
  target_compile_definitions(routecast_routing INTERFACE FMT_HEADER_ONLY=1)
endif()

routecast_download_dependencies(routing)
if(PROJECT_IS_TOP_LEVEL OR ROUTECAST_BUILD_TOOL OR ROUTECAST_BUILD_TESTS)
  routecast_download_dependencies(learn)
  routecast_download_dependencies(io)
else()
  # A project that links only routecast::routing needs neither the other packages nor a network.
  cmake_language(DEFER DIRECTORY ${CMAKE_SOURCE_DIR} CALL routecast_download_for_consumers "${CMAKE_SOURCE_DIR}")
endif()

# ---- Our own programs

if(ROUTECAST_BUILD_TOOL OR ROUTECAST_BUILD_TESTS)
  include(examples/programs.cmake)
  FetchContent_Declare(CLI11 GIT_REPOSITORY https://github.com/CLIUtils/CLI11 GIT_TAG v2.7.2 GIT_SHALLOW ON
                       SYSTEM EXCLUDE_FROM_ALL FIND_PACKAGE_ARGS CONFIG)
  FetchContent_MakeAvailable(CLI11)
  add_subdirectory(examples/cli)
endif()
if(ROUTECAST_BUILD_TESTS)
  set(ROUTECAST_SHARED_DIR "${PROJECT_SOURCE_DIR}/../shared" CACHE PATH "Benchmark data and verifiers")
  enable_testing()
  find_package(PkgConfig QUIET)
  if(PkgConfig_FOUND)
    pkg_check_modules(CBC QUIET IMPORTED_TARGET cbc>=2.10)
  endif()
  add_library(optional_cbc INTERFACE)
  if(CBC_FOUND)
    target_link_libraries(optional_cbc INTERFACE PkgConfig::CBC)
    target_compile_definitions(optional_cbc INTERFACE ROUTECAST_LINKS_CBC)
  endif()
  add_subdirectory(examples)
  add_subdirectory(benchmarks)
  add_subdirectory(tests)
endif()

# ---- Installing, and the archive. Nothing installed names a path of this machine, so it can be moved.

if(NOT ROUTECAST_INSTALL)
  return()
endif()
include(CMakePackageConfigHelpers)

set(package_directory ${CMAKE_INSTALL_DATADIR}/cmake/routecast)
install(TARGETS routecast_routing routecast_learn routecast_io routecast_routecast EXPORT routecast-targets
        FILE_SET HEADERS)
install(EXPORT routecast-targets NAMESPACE routecast:: DESTINATION ${package_directory})
install(FILES include/routecast/precompiled.cpp DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/routecast)
install(FILES LICENSE README.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC REGEX "/(cli|__pycache__|CMakeLists.txt|programs.cmake)$" EXCLUDE)

get_property(lookups TARGET routecast_routing PROPERTY ROUTECAST_LOOKUPS)
set(staging_directory ${PROJECT_BINARY_DIR}/package-files)
file(CONFIGURE OUTPUT ${staging_directory}/routecast-config.cmake @ONLY CONTENT [=[
include(CMakeFindDependencyMacro)
find_dependency(Threads)

# routing and the requested components must have their packages. The others are usable if theirs are found.
macro(routecast_find_dependency component target)
  if(TARGET ${target})
  elseif("${component}" STREQUAL "routing" OR routecast_FIND_REQUIRED_${component} OR routecast_FIND_REQUIRED_routecast)
    find_dependency(${ARGN} CONFIG)
  else()
    find_package(${ARGN} CONFIG QUIET)
  endif()
  if(NOT TARGET ${target})
    set(routecast_${component}_FOUND FALSE)
    set(routecast_routecast_FOUND FALSE)
  endif()
endmacro()

foreach(routecast_component routing learn io routecast)
  set(routecast_${routecast_component}_FOUND TRUE)
endforeach()
@lookups@
foreach(routecast_component IN LISTS routecast_FIND_COMPONENTS)
  if(routecast_FIND_REQUIRED_${routecast_component} AND NOT routecast_${routecast_component}_FOUND)
    set(routecast_FOUND FALSE)
    set(routecast_NOT_FOUND_MESSAGE "routecast has no component ${routecast_component}")
    return()
  endif()
endforeach()

include("${CMAKE_CURRENT_LIST_DIR}/routecast-targets.cmake")
@osm_lookup@
if(NOT TARGET routecast::precompiled)
  get_target_property(routecast_include_directory routecast::routing HEADER_DIRS)
  add_library(routecast_precompiled STATIC EXCLUDE_FROM_ALL "${routecast_include_directory}/routecast/precompiled.cpp")
  add_library(routecast::precompiled ALIAS routecast_precompiled)
  target_link_libraries(routecast_precompiled PUBLIC routecast::routing)
  target_compile_definitions(routecast_precompiled INTERFACE ROUTECAST_PRECOMPILED)
endif()
]=])
write_basic_package_version_file(${staging_directory}/routecast-config-version.cmake
                                 COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
install(FILES ${staging_directory}/routecast-config.cmake ${staging_directory}/routecast-config-version.cmake
        DESTINATION ${package_directory})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_VERBATIM_VARIABLES ON)
  set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
  set(CPACK_SOURCE_GENERATOR TGZ)
  set(CPACK_SOURCE_IGNORE_FILES "/\\.git(/|$)" "^${PROJECT_SOURCE_DIR}/build/" "^${PROJECT_BINARY_DIR}/" /__pycache__/)
  include(CPack)
endif()
