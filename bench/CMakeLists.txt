find_path(HYPERSCAN_INCLUDE_DIR hs/hs.h REQUIRED)
find_library(HYPERSCAN_LIBRARY hs REQUIRED)
find_library(EDLIB_LIBRARY NAMES libedlib.a edlib REQUIRED)

add_executable(warpmatch_bench main.cpp peers.cpp)
warpmatch_program(warpmatch_bench)
target_include_directories(warpmatch_bench SYSTEM PRIVATE ${HYPERSCAN_INCLUDE_DIR})
target_link_libraries(warpmatch_bench PRIVATE warpmatch_internals ${HYPERSCAN_LIBRARY} ${EDLIB_LIBRARY})
