# find_package(Tenure). docs/archive.md is the guide.

if(TARGET Tenure::Runtime)
  return()
endif()
if(CMAKE_VERSION VERSION_LESS 3.20)
  set(Tenure_FOUND FALSE)
  set(Tenure_NOT_FOUND_MESSAGE "Tenure needs CMake 3.20 or later.")
  return()
endif()

set(TENURE_COLLECTOR tenure CACHE STRING "tenure, tenure-checked or tenure-boehm")
if(NOT TENURE_COLLECTOR MATCHES "^tenure(-checked|-boehm)?$")
  message(FATAL_ERROR
    "TENURE_COLLECTOR is tenure, tenure-checked or tenure-boehm, not '${TENURE_COLLECTOR}'.")
endif()

get_filename_component(_tenure_root "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

add_executable(Tenure::Driver IMPORTED)
set_target_properties(Tenure::Driver PROPERTIES IMPORTED_LOCATION "${_tenure_root}/bin/tenure")

add_library(Tenure::Runtime STATIC IMPORTED)
set_target_properties(Tenure::Runtime PROPERTIES
  IMPORTED_LOCATION "${_tenure_root}/lib/lib${TENURE_COLLECTOR}.a")
target_include_directories(Tenure::Runtime INTERFACE "${_tenure_root}/include")
set_property(TARGET Tenure::Runtime PROPERTY TENURE_WRAP
  "LINKER:--wrap=longjmp,--wrap=_longjmp,--wrap=siglongjmp,--wrap=__longjmp_chk")
target_link_options(Tenure::Runtime INTERFACE "$<TARGET_PROPERTY:Tenure::Runtime,TENURE_WRAP>")
# The libraries that a program opens may need any part of the runtime.
set(_tenure_exports "$<BOOL:$<TARGET_PROPERTY:ENABLE_EXPORTS>>")
target_link_options(Tenure::Runtime INTERFACE "$<${_tenure_exports}:-rdynamic>"
  "$<${_tenure_exports}:LINKER:--whole-archive,$<TARGET_FILE:Tenure::Runtime>,--no-whole-archive>")
target_link_libraries(Tenure::Runtime INTERFACE m pthread dl)
if(TENURE_COLLECTOR STREQUAL tenure-boehm)
  target_link_libraries(Tenure::Runtime INTERFACE "${_tenure_root}/lib/tenure/boehm/libgc.so.1")
endif()

# The host's may be older than the driver's headers. An archive with no headers uses the host's.
add_library(Tenure::Cxx INTERFACE IMPORTED)
file(GLOB _tenure_cxx "${_tenure_root}/lib/tenure/llvm/lib/gcc/*/*/libstdc++.a")
target_link_libraries(Tenure::Cxx INTERFACE "$<IF:$<BOOL:${_tenure_cxx}>,${_tenure_cxx},stdc++>" m)

add_library(Tenure::CApi SHARED IMPORTED)
set_target_properties(Tenure::CApi PROPERTIES IMPORTED_LOCATION "${_tenure_root}/lib/libtenure-c.so")
target_include_directories(Tenure::CApi INTERFACE
  "${_tenure_root}/include" "${_tenure_root}/lib/tenure/llvm/include")
file(GLOB _tenure_llvm "${_tenure_root}/lib/tenure/llvm/lib/libLLVM.so.*")
target_link_libraries(Tenure::CApi INTERFACE
  "${_tenure_root}/lib/libtenure-mlir-c.so" ${_tenure_llvm})
target_link_options(Tenure::CApi INTERFACE "LINKER:--allow-shlib-undefined")

cmake_policy(PUSH)
cmake_policy(VERSION 3.20)

# tenure_target_sources(TARGET FILE... [OPTIONS FLAG...])
#
# Compiles each file with the driver, and the target's include folders and definitions. The target
# then has the objects, and links the runtime.
function(tenure_target_sources target)
  cmake_parse_arguments(PARSE_ARGV 1 given "" "" OPTIONS)
  get_target_property(type ${target} TYPE)
  if(type MATCHES "^(OBJECT|INTERFACE)_LIBRARY$")
    message(FATAL_ERROR "CMake would leave the objects out of ${target}; make it a STATIC library.")
  endif()
  set(folders "$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>")
  set(macros "$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>")
  set(outputs "${CMAKE_CURRENT_BINARY_DIR}/${target}.tenure")
  file(MAKE_DIRECTORY "${outputs}")
  foreach(source IN LISTS given_UNPARSED_ARGUMENTS)
    get_filename_component(path "${source}" ABSOLUTE)
    if(NOT EXISTS "${path}")
      get_filename_component(path "${source}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
    endif()
    get_filename_component(name "${source}" NAME)
    string(MD5 unique "${path}")
    set(object "${outputs}/${name}.${unique}.o")
    set(headers)
    set(list_headers)
    if(name MATCHES "\\.(c|cc|cpp|cxx)$")
      set(headers DEPFILE "${object}.d")
      set(list_headers "--depfile=${object}.d")
    endif()
    add_custom_command(
      OUTPUT "${object}"
      COMMAND Tenure::Driver build --emit=obj -shared "--collector=${TENURE_COLLECTOR}"
        "$<$<CONFIG:Debug>:-O0;-g>" "$<$<CONFIG:RelWithDebInfo>:-g>"
        "$<$<CONFIG:Release,RelWithDebInfo,MinSizeRel>:-DNDEBUG>"
        "$<$<BOOL:${folders}>:-I$<JOIN:${folders},;-I>>"
        "$<$<BOOL:${macros}>:-D$<JOIN:${macros},;-D>>"
        ${given_OPTIONS} ${list_headers} "${path}" -o "${object}"
      DEPENDS "${path}" "$<TARGET_FILE:Tenure::Driver>"
      ${headers}
      COMMENT "Compiling managed code in ${source}"
      COMMAND_EXPAND_LISTS VERBATIM)
    target_sources(${target} PRIVATE "${object}")
    if(name MATCHES "\\.(cc|cpp|cxx)$")
      set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES Tenure::Cxx)
      set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES Tenure::Cxx)
    endif()
  endforeach()

  # CMake cannot tell from objects alone how to link them.
  get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  if(CXX IN_LIST languages)
    set_property(TARGET ${target} PROPERTY LINKER_LANGUAGE CXX)
  else()
    set_property(TARGET ${target} PROPERTY LINKER_LANGUAGE C)
  endif()

  # A shared library uses the runtime of the program that loads it. These properties leave the
  # project free to use either signature of target_link_libraries.
  if(type MATCHES "^(SHARED|MODULE)_LIBRARY$")
    target_link_options(${target} PRIVATE "$<TARGET_PROPERTY:Tenure::Runtime,TENURE_WRAP>")
  else()
    set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES Tenure::Runtime)
  endif()
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES Tenure::Runtime)
endfunction()

cmake_policy(POP)
