# Makes CMake build native code with the clang that comes with Tenure, for a machine with no other.

get_filename_component(_tenure_llvm "${CMAKE_CURRENT_LIST_DIR}/../../tenure/llvm" ABSOLUTE)
set(CMAKE_C_COMPILER "${_tenure_llvm}/bin/clang")
set(CMAKE_AR "${_tenure_llvm}/bin/llvm-ar")
set(CMAKE_RANLIB "${_tenure_llvm}/bin/llvm-ranlib")
foreach(_tenure_kind EXE MODULE SHARED)
  set(CMAKE_${_tenure_kind}_LINKER_FLAGS_INIT -fuse-ld=lld)
endforeach()
set(Tenure_DIR "${CMAKE_CURRENT_LIST_DIR}")
