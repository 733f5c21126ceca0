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

add_executable(Tenure::Driver IMPORTED GLOBAL)
set_target_properties(Tenure::Driver PROPERTIES IMPORTED_LOCATION "${_tenure_root}/bin/tenure")

# What any target with managed code needs. Only a program gets the runtime from it, since a process
# must have just one: a shared library uses that of the program which loads it.
add_library(Tenure::Managed_ INTERFACE IMPORTED GLOBAL)
add_library(Tenure::Runtime STATIC IMPORTED GLOBAL)
set(_tenure_is_program "$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>")
target_link_libraries(Tenure::Managed_ INTERFACE "$<${_tenure_is_program}:Tenure::Runtime>")
foreach(_tenure_target Tenure::Managed_ Tenure::Runtime)
  target_include_directories(${_tenure_target} INTERFACE "${_tenure_root}/include")
  target_link_options(${_tenure_target} INTERFACE
    "LINKER:--wrap=longjmp,--wrap=_longjmp,--wrap=siglongjmp,--wrap=__longjmp_chk")
  target_link_libraries(${_tenure_target} INTERFACE m pthread dl)
endforeach()

set_target_properties(Tenure::Runtime PROPERTIES
  IMPORTED_LOCATION "${_tenure_root}/lib/lib${TENURE_COLLECTOR}.a")
if(TENURE_COLLECTOR STREQUAL tenure-boehm)
  target_link_libraries(Tenure::Runtime INTERFACE "${_tenure_root}/lib/tenure/boehm/libgc.so.1")
endif()

# A library that is not on the program's link line may need any part of the runtime: one that the
# program opens, or one that only another shared library links.
function(_tenure_export_runtime target condition)
  target_link_options(${target} INTERFACE "$<${condition}:-rdynamic>"
    "$<${condition}:LINKER:--whole-archive,$<TARGET_FILE:Tenure::Runtime>,--no-whole-archive>")
endfunction()
_tenure_export_runtime(Tenure::Runtime "$<BOOL:$<TARGET_PROPERTY:ENABLE_EXPORTS>>")
add_library(Tenure::ManagedBeyond_ INTERFACE IMPORTED GLOBAL)
target_link_libraries(Tenure::ManagedBeyond_ INTERFACE Tenure::Managed_)
_tenure_export_runtime(Tenure::ManagedBeyond_ "${_tenure_is_program}")

# The host's may be older than the driver's headers. An archive with no headers uses the host's.
add_library(Tenure::Cxx INTERFACE IMPORTED GLOBAL)
file(GLOB _tenure_cxx "${_tenure_root}/lib/tenure/llvm/lib/gcc/*/*/libstdc++.a")
target_link_libraries(Tenure::Cxx INTERFACE "$<IF:$<BOOL:${_tenure_cxx}>,${_tenure_cxx},stdc++>" m)

add_library(Tenure::CApi SHARED IMPORTED GLOBAL)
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
# then has the objects, and each program that it ends up in links the runtime.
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

  # These properties leave the project free to use either signature of target_link_libraries.
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES Tenure::Managed_)
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES Tenure::Managed_)
endfunction()

# Sets `result` to the targets that `property` of `target` names, under any condition.
function(_tenure_linked_targets target property result)
  get_property(items TARGET ${target} PROPERTY ${property})
  string(REGEX MATCHALL "[A-Za-z0-9_.+-]+(::[A-Za-z0-9_.+-]+)*" names "${items}")
  set(targets)
  foreach(name IN LISTS names)
    if(TARGET ${name})
      list(APPEND targets ${name})
    endif()
  endforeach()
  set(${result} ${targets} PARENT_SCOPE)
endfunction()

# Sets `result` to `library` and all the targets that it needs.
function(_tenure_closure library result)
  set(waiting ${library})
  set(seen)
  list(LENGTH waiting left)
  while(left GREATER 0)
    list(POP_FRONT waiting next)
    if(NOT next IN_LIST seen)
      list(APPEND seen ${next})
      _tenure_linked_targets(${next} LINK_LIBRARIES own)
      _tenure_linked_targets(${next} INTERFACE_LINK_LIBRARIES passed_on)
      list(APPEND waiting ${own} ${passed_on})
    endif()
    list(LENGTH waiting left)
  endwhile()
  set(${result} ${seen} PARENT_SCOPE)
endfunction()

# A program learns nothing of what a shared library links privately. So once every target is known,
# each shared library in `folder` that needs managed code passes the runtime on itself.
function(_tenure_pass_runtime_on folder)
  get_property(targets DIRECTORY "${folder}" PROPERTY BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    if(NOT type STREQUAL "SHARED_LIBRARY")
      continue()
    endif()
    _tenure_closure(${target} needed)
    if(NOT Tenure::Managed_ IN_LIST needed)
      continue()
    endif()
    set(passed_on Tenure::Managed_)
    list(REMOVE_ITEM needed ${target})
    foreach(other IN LISTS needed)
      get_target_property(type ${other} TYPE)
      if(type STREQUAL "SHARED_LIBRARY")
        _tenure_closure(${other} beyond)
        if(Tenure::Managed_ IN_LIST beyond)
          set(passed_on Tenure::ManagedBeyond_)
        endif()
      endif()
    endforeach()
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES ${passed_on})
  endforeach()
  get_property(folders DIRECTORY "${folder}" PROPERTY SUBDIRECTORIES)
  foreach(each IN LISTS folders)
    _tenure_pass_runtime_on("${each}")
  endforeach()
endfunction()
cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}"
  CALL _tenure_pass_runtime_on "${CMAKE_SOURCE_DIR}")

cmake_policy(POP)
