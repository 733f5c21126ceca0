# Only CMake knows a file's whole command, and only for the sources that it compiles. So managed
# sources go to helpers: object libraries that have the target's settings, and compile.sh as their
# compiler's launcher. A helper's objects are bitcode, and a custom command turns each into one of
# the target's.

# Sets `result` to the driver's `flags`, with each as one word and with absolute paths.
function(_tenure_one_word_each flags result)
  set(words)
  set(start "")
  foreach(flag IN LISTS flags)
    string(PREPEND flag "${start}")
    set(start "")
    if(flag MATCHES "^-[DILUl]$")
      set(start "${flag}")
    elseif(flag MATCHES "^(-isystem|-Rpass(-missed)?|--(collector(-file)?|inline-from|target))$")
      set(start "${flag}=")
    elseif(flag MATCHES "^(-I|-isystem=|--collector-file=|--inline-from=)([^/$].*)$")
      list(APPEND words "${CMAKE_MATCH_1}${CMAKE_CURRENT_BINARY_DIR}/${CMAKE_MATCH_2}")
    else()
      list(APPEND words "${flag}")
    endif()
  endforeach()
  set(${result} ${words} ${start} PARENT_SCOPE)
endfunction()

# Adds a helper to `target` for sources of `kind`, which is C, CXX or IR, and which CMake will take
# for `language`. Sets `result` to its name.
function(_tenure_add_helper target kind language options result)
  get_property(helpers TARGET ${target} PROPERTY TENURE_HELPERS_)
  list(LENGTH helpers number)
  set(helper ${target}.tenure-${number})
  set(${result} ${helper} PARENT_SCOPE)
  add_library(${helper} OBJECT EXCLUDE_FROM_ALL)
  add_dependencies(${target} ${helper})
  set_property(TARGET ${target} APPEND PROPERTY TENURE_BITCODE "$<TARGET_OBJECTS:${helper}>")
  set_property(TARGET ${target} APPEND PROPERTY TENURE_HELPERS_ ${helper})

  get_property(root GLOBAL PROPERTY TENURE_ROOT_)
  get_property(platform GLOBAL PROPERTY TENURE_PLATFORM_)
  set(own "${CMAKE_BINARY_DIR}/CMakeFiles/Tenure")
  foreach(property CLANG_TIDY CPPCHECK CPPLINT INCLUDE_WHAT_YOU_USE STANDARD)
    set_property(TARGET ${helper} PROPERTY ${language}_${property})
  endforeach()
  set_target_properties(${helper} PROPERTIES
    ${language}_COMPILER_LAUNCHER "/bin/sh;${own}/compile.sh;check;${root};${TENURE_COLLECTOR}"
    RULE_LAUNCH_COMPILE " " FOLDER Tenure
    AUTOMOC OFF AUTORCC OFF AUTOUIC OFF CXX_SCAN_FOR_MODULES OFF DISABLE_PRECOMPILE_HEADERS ON
    INTERPROCEDURAL_OPTIMIZATION OFF UNITY_BUILD OFF
    INCLUDE_DIRECTORIES "${own}/include;$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>"
    COMPILE_DEFINITIONS "$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>"
    COMPILE_FEATURES "$<TARGET_PROPERTY:${target},COMPILE_FEATURES>"
    COMPILE_OPTIONS "$<TARGET_PROPERTY:${target},COMPILE_OPTIONS>")
  if(kind STREQUAL "IR")
    set_property(TARGET ${helper} PROPERTY EXPORT_COMPILE_COMMANDS OFF)
  else()
    set_property(TARGET ${helper} PROPERTY TENURE_LANGUAGE_ ${kind})
  endif()

  # Other readers of the command must parse the file as the driver will, which defaults to C++23.
  set(flags)
  if(kind STREQUAL "C" AND language STREQUAL "CXX")
    set(flags -xc -std=gnu17)
  elseif(kind STREQUAL "CXX" AND language STREQUAL "C")
    set(flags -xc++ -std=gnu++23)
  elseif(kind STREQUAL "CXX")
    set(features "$<TARGET_PROPERTY:${target},COMPILE_FEATURES>")
    string(CONCAT standard "$<TARGET_PROPERTY:${target},CXX_STANDARD>"
      "$<FILTER:${features},INCLUDE,^cxx_std_2>"
      "$<FILTER:$<TARGET_PROPERTY:${target},COMPILE_OPTIONS>,INCLUDE,-std=>"
      "$<GENEX_EVAL:$<TARGET_PROPERTY:${target},TENURE_FLAGS_HAVE_STANDARD_>>")
    set(flags "$<$<STREQUAL:${standard},>:-std=gnu++23>")
  endif()
  foreach(option IN LISTS options)
    if(option MATCHES "^-isystem=(.*)$")
      list(APPEND flags "-isystem${CMAKE_MATCH_1}")
    endif()
  endforeach()
  set_property(TARGET ${helper} PROPERTY TENURE_OPTIONS_ ${platform} ${options})
  set(options "$<GENEX_EVAL:$<TARGET_PROPERTY:${helper},TENURE_OPTIONS_>>")
  list(APPEND flags "$<FILTER:${options},INCLUDE,^-([DIUfw]|W[^l]|march=|pthread|std=)>")

  # To those readers, compile.sh's own arguments are idle flags for a linker.
  set(for_driver "$<FILTER:${options},INCLUDE,.>")
  list(APPEND flags -Wno-unused-command-line-argument -Wno-unknown-warning-option
    "$<$<CONFIG:Debug>:-Wl,--tenure-debug>"
    "$<$<BOOL:${for_driver}>:-Wl,--tenure=$<JOIN:${for_driver},;-Wl,--tenure=>>")
  set_property(TARGET ${helper} APPEND PROPERTY COMPILE_OPTIONS "${flags}")
endfunction()

# Runs at the end of the target's folder, whose variables and source properties it reads.
function(_tenure_finish_folder target)
  get_property(flags TARGET ${target} PROPERTY COMPILE_FLAGS)
  foreach(config IN LISTS CMAKE_BUILD_TYPE CMAKE_CONFIGURATION_TYPES ITEMS "")
    string(TOUPPER "CMAKE_CXX_FLAGS_${config}" more)
    if("${flags} ${CMAKE_CXX_FLAGS} ${${more}}" MATCHES "-std=")
      set_property(TARGET ${target} APPEND_STRING PROPERTY TENURE_FLAGS_HAVE_STANDARD_
        "$<$<CONFIG:${config}>:1>")
    endif()
  endforeach()

  # The helpers come first, and may include what the target generates.
  get_property(sources TARGET ${target} PROPERTY SOURCES)
  list(FILTER sources EXCLUDE REGEX "[$]<|>|\\.o$")
  set(generated)
  foreach(source IN LISTS sources)
    get_property(is_generated SOURCE "${source}" PROPERTY GENERATED)
    if(is_generated)
      get_property(path SOURCE "${source}" PROPERTY LOCATION)
      list(APPEND generated "${path}")
    endif()
  endforeach()
  if(generated)
    get_property(helpers TARGET ${target} PROPERTY TENURE_HELPERS_)
    set(stamp "${CMAKE_CURRENT_BINARY_DIR}/${target}.tenure/generated.stamp")
    add_custom_command(OUTPUT "${stamp}" COMMAND "${CMAKE_COMMAND}" -E touch "${stamp}"
      DEPENDS ${generated} COMMENT "Generated the sources of ${target}" VERBATIM)
    list(POP_FRONT helpers first)
    target_sources(${first} PRIVATE "${stamp}")
    foreach(helper IN LISTS helpers)
      add_dependencies(${helper} ${first})
    endforeach()
  endif()
endfunction()

# Sets `links` and `waits` to what a helper of `target` must link and wait for, so that it has the
# same system folders and generated headers. It can link neither a library that leads back to the
# target, nor one that would add sources to it, and takes what those link instead.
function(_tenure_helper_needs target links waits)
  set(all_items)
  set(before)
  set(waiting ${target})
  set(seen ${target})
  set(property LINK_LIBRARIES)
  while(NOT waiting STREQUAL "")
    list(POP_FRONT waiting next)
    get_property(items TARGET ${next} PROPERTY ${property})
    get_property(added TARGET ${next} PROPERTY MANUALLY_ADDED_DEPENDENCIES)
    list(APPEND before ${added})
    _tenure_linked_targets(${next} ${property} libraries)
    foreach(library IN LISTS libraries)
      _tenure_closure(${library} needed)
      set(sources)
      foreach(each IN LISTS needed)
        get_property(more TARGET ${each} PROPERTY INTERFACE_SOURCES)
        list(APPEND sources ${more})
      endforeach()
      list(FILTER sources EXCLUDE REGEX "\\.(h|hh|hpp|hxx)>*$")
      if(NOT target IN_LIST needed AND NOT sources)
        continue()
      endif()
      if(library IN_LIST items AND NOT library IN_LIST seen)
        list(APPEND seen ${library})
        list(APPEND waiting ${library})
        if(NOT target IN_LIST needed)
          list(APPEND before ${library})
        endif()
      endif()
      string(REGEX REPLACE "[.+]" "[\\0]" pattern "${library}")
      string(REGEX REPLACE "(^|[;,]|[^:]:)${pattern}($|[;,>])" "\\1Tenure::Managed_\\2"
        items "${items}")
    endforeach()
    list(APPEND all_items ${items})
    set(property INTERFACE_LINK_LIBRARIES)
  endwhile()
  list(FILTER before EXCLUDE REGEX "\\.tenure-[0-9]+$")
  set(${links} "${all_items}" PARENT_SCOPE)
  set(${waits} "${before}" PARENT_SCOPE)
endfunction()

# Gives the helpers of `target` those of its settings that take no generator expression.
function(_tenure_copy_settings target)
  get_property(helpers TARGET ${target} PROPERTY TENURE_HELPERS_)
  if(NOT helpers)
    return()
  endif()
  _tenure_helper_needs(${target} links waits)
  get_target_property(type ${target} TYPE)
  get_target_property(exports ${target} ENABLE_EXPORTS)
  get_target_property(symbol ${target} DEFINE_SYMBOL)
  if(symbol STREQUAL "symbol-NOTFOUND")
    string(MAKE_C_IDENTIFIER "${target}_EXPORTS" symbol)
  endif()
  foreach(helper IN LISTS helpers)
    get_property(language TARGET ${helper} PROPERTY TENURE_LANGUAGE_)
    set(properties COMPILE_FLAGS COMPILE_WARNING_AS_ERROR NO_SYSTEM_FROM_IMPORTED)
    if(language)
      list(APPEND properties EXPORT_COMPILE_COMMANDS VISIBILITY_INLINES_HIDDEN)
      foreach(name STANDARD STANDARD_REQUIRED EXTENSIONS VISIBILITY_PRESET)
        list(APPEND properties ${language}_${name})
      endforeach()
    endif()
    foreach(property IN LISTS properties)
      get_property(value TARGET ${target} PROPERTY ${property})
      set_property(TARGET ${helper} PROPERTY ${property} ${value})
    endforeach()
    if(type MATCHES "^(SHARED|MODULE)_LIBRARY$" OR (type STREQUAL "EXECUTABLE" AND exports))
      set_property(TARGET ${helper} APPEND PROPERTY COMPILE_DEFINITIONS ${symbol})
    endif()
    set_property(TARGET ${helper} PROPERTY LINK_LIBRARIES "${links}")
    if(waits)
      add_dependencies(${helper} ${waits})
    endif()
  endforeach()
endfunction()

# Lists the bitcode that `target` inlines from in `path`.txt. `path`.stamp is newer than all of it.
function(_tenure_list_libraries target path)
  set(libraries "$<GENEX_EVAL:$<TARGET_PROPERTY:${target},TENURE_INLINED_>>")
  set(libraries "$<$<NOT:$<CONFIG:Debug>>:${libraries}>")
  file(GENERATE OUTPUT "${path}.txt" CONTENT "$<JOIN:${libraries},\n>\n")
  add_custom_command(OUTPUT "${path}.stamp" COMMAND "${CMAKE_COMMAND}" -E touch "${path}.stamp"
    DEPENDS "${path}.txt" "${libraries}" COMMENT "Checked the managed code of ${target}" VERBATIM)
endfunction()

# tenure_target_sources(TARGET FILE... [OPTIONS FLAG...])
#
# Compiles each file with the driver, and with the flags that the target gives a native file. The
# target then has the objects, and each program that it ends up in links the runtime.
function(tenure_target_sources target)
  cmake_parse_arguments(PARSE_ARGV 1 given "" "" OPTIONS)
  get_target_property(type ${target} TYPE)
  if(type MATCHES "^(OBJECT|INTERFACE)_LIBRARY$")
    message(FATAL_ERROR "CMake would leave the objects out of ${target}; make it a STATIC library.")
  endif()
  get_target_property(folder ${target} BINARY_DIR)
  if(NOT folder STREQUAL CMAKE_CURRENT_BINARY_DIR)
    message(FATAL_ERROR "Call tenure_target_sources in the folder that creates ${target}.")
  endif()
  if(NOT CMAKE_C_COMPILER_LOADED AND NOT CMAKE_CXX_COMPILER_LOADED)
    message(FATAL_ERROR "Enable C or CXX before tenure_target_sources, as with project(NAME C).")
  endif()
  _tenure_one_word_each("${given_OPTIONS}" options)
  get_property(root GLOBAL PROPERTY TENURE_ROOT_)
  get_property(platform GLOBAL PROPERTY TENURE_PLATFORM_)
  set(outputs "${CMAKE_CURRENT_BINARY_DIR}/${target}.tenure")
  file(MAKE_DIRECTORY "${outputs}")
  set(for_config "")
  if(CMAKE_CONFIGURATION_TYPES)
    set(for_config ".$<CONFIG>")
  endif()
  set(libraries "${outputs}/libraries${for_config}")
  get_property(was_called TARGET ${target} PROPERTY TENURE_HELPERS_ SET)
  if(NOT was_called AND given_UNPARSED_ARGUMENTS)
    _tenure_list_libraries(${target} "${libraries}")
    cmake_language(EVAL CODE "cmake_language(DEFER CALL _tenure_finish_folder ${target})")
  endif()
  foreach(kind C CXX IR)
    set(helper_${kind} "")
  endforeach()

  foreach(source IN LISTS given_UNPARSED_ARGUMENTS)
    get_filename_component(path "${source}" ABSOLUTE)
    if(NOT EXISTS "${path}")
      get_filename_component(path "${source}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
    endif()
    get_filename_component(name "${source}" NAME)
    set(kind IR)
    if(name MATCHES "\\.c$")
      set(kind C)
    elseif(name MATCHES "\\.(cc|cpp|cxx)$")
      set(kind CXX)
      set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES Tenure::Cxx)
      set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES Tenure::Cxx)
    endif()
    if(CMAKE_${kind}_COMPILER_LOADED)
      set(language ${kind})
    elseif(CMAKE_C_COMPILER_LOADED)
      set(language C)
    else()
      set(language CXX)
    endif()
    if(NOT language STREQUAL kind)
      set_property(SOURCE "${path}" PROPERTY LANGUAGE ${language})
    endif()
    set_property(SOURCE "${path}" APPEND PROPERTY OBJECT_DEPENDS "${root}/bin/tenure")

    # A source's name tells its object from the helper's others, once CMake has changed the odd
    # characters in it. With the SHORT strategy it tells nothing.
    string(REGEX REPLACE "[^A-Za-z0-9]" "[^A-Za-z0-9/]" pattern "${name}")
    set(pattern "/${pattern}[.]o[bj]*$")
    if(CMAKE_INTERMEDIATE_DIR_STRATEGY STREQUAL "SHORT")
      set(pattern ".")
    endif()
    # The search takes time for each object, so a helper has few.
    list(LENGTH patterns_${kind} count)
    if(NOT helper_${kind} OR pattern IN_LIST patterns_${kind} OR count EQUAL 32)
      _tenure_add_helper(${target} ${kind} ${language} "${options}" helper_${kind})
      set(patterns_${kind})
    endif()
    list(APPEND patterns_${kind} "${pattern}")
    target_sources(${helper_${kind}} PRIVATE "${path}")
    set(bitcode "$<FILTER:$<TARGET_OBJECTS:${helper_${kind}}>,INCLUDE,${pattern}>")

    string(MD5 unique "${path}")
    set(object "${outputs}/${name}.${unique}${for_config}.o")
    add_custom_command(
      OUTPUT "${object}"
      COMMAND /bin/sh "${CMAKE_BINARY_DIR}/CMakeFiles/Tenure/compile.sh" finish "${root}"
        "${TENURE_COLLECTOR}" "${bitcode}" "${libraries}.txt" ${platform} ${options} -o "${object}"
      DEPENDS "${bitcode}" "${libraries}.stamp"
      COMMENT "Compiling managed code in ${source}"
      COMMAND_EXPAND_LISTS VERBATIM)
    target_sources(${target} PRIVATE "${object}")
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
