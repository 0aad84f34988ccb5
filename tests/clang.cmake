# A toolchain file: clang 22 with the standard library of the g++ on the PATH. By itself clang takes the system's, whose
# <chrono> may be too old to parse dates.
set(CMAKE_CXX_COMPILER clang++-22 CACHE FILEPATH "The C++ compiler")
execute_process(COMMAND g++ -print-libgcc-file-name OUTPUT_VARIABLE libgcc OUTPUT_STRIP_TRAILING_WHITESPACE)
cmake_path(GET libgcc PARENT_PATH gcc_directory)
set(CMAKE_CXX_FLAGS_INIT "--gcc-install-dir=${gcc_directory}")
