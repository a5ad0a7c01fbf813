# The libraries that warpmatch is built on.
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)

# Only Highway's headers are used; see ARCHITECTURE.md.
find_path(HWY_INCLUDE_DIR hwy/highway.h REQUIRED)
add_library(warpmatch_highway INTERFACE)
target_include_directories(warpmatch_highway SYSTEM INTERFACE ${HWY_INCLUDE_DIR})
target_compile_definitions(warpmatch_highway INTERFACE
  HWY_DISABLE_PCLMUL_AES HWY_IS_DEBUG_BUILD=0 "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_AVX3_DL|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")

# Each shared library adds to the start of every run, so static ones come first.
find_path(ISAL_INCLUDE_DIR isa-l/igzip_lib.h REQUIRED)
find_library(ISAL_LIBRARY NAMES libisal.a isal REQUIRED)
find_path(DEFLATE_INCLUDE_DIR libdeflate.h REQUIRED)
find_library(DEFLATE_LIBRARY NAMES libdeflate.a deflate REQUIRED)
find_path(ZSTD_INCLUDE_DIR zstd.h REQUIRED)
find_library(ZSTD_LIBRARY NAMES libzstd.a zstd REQUIRED)
find_path(UTF8PROC_INCLUDE_DIR utf8proc.h REQUIRED)
find_library(UTF8PROC_LIBRARY NAMES libutf8proc.a utf8proc REQUIRED)

# Opened by its name when JSON is first read; see src/io/json_lines.cpp.
find_package(simdjson REQUIRED)
