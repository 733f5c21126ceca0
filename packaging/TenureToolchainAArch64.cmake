# Makes CMake build for AArch64 Linux with the clang that comes with Tenure, and test under QEMU.

include("${CMAKE_CURRENT_LIST_DIR}/TenureToolchain.cmake")
get_filename_component(_tenure_arm "${_tenure_llvm}/../aarch64-linux-gnu" ABSOLUTE)
file(GLOB _tenure_gcc "${_tenure_arm}/sdk/lib/gcc/*/*")
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_SYSROOT "${_tenure_arm}/sdk/aarch64-conda-linux-gnu/sysroot")
set(CMAKE_CXX_COMPILER "${CMAKE_C_COMPILER}" --driver-mode=g++)
foreach(_tenure_language C CXX)
  set(CMAKE_${_tenure_language}_COMPILER_TARGET aarch64-linux-gnu)
  set(CMAKE_${_tenure_language}_FLAGS_INIT "\"--gcc-install-dir=${_tenure_gcc}\"")
endforeach()
set(CMAKE_CROSSCOMPILING_EMULATOR "${_tenure_arm}/qemu/bin/qemu-execve-aarch64"
  -L "${CMAKE_SYSROOT}" -E "LD_LIBRARY_PATH=${_tenure_gcc}")
