# Our compiler settings for one target. All are private: none reaches a user's code.
function(abut_configure_target target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF)
  # These come after a parent project's flags, so its -ffast-math cannot change our bits.
  target_compile_options(${target} PRIVATE
    -fno-fast-math -ffp-contract=off -fno-math-errno
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
    -Wno-missing-field-initializers
    $<$<BOOL:${ABUT_WARNINGS_AS_ERRORS}>:-Werror>)
  # Joined sources see each other's file-local names, and GCC takes them for headers.
  if(CMAKE_UNITY_BUILD)
    target_compile_options(${target} PRIVATE
      -Wno-shadow "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wshadow=local;-Wno-subobject-linkage>")
  endif()
endfunction()

# An installable library, known to users as abut::<public_name>. The rest goes to add_library.
function(abut_add_library target public_name)
  add_library(${target} ${ARGN})
  add_library(abut::${public_name} ALIAS ${target})
  abut_configure_target(${target})
  target_include_directories(${target}
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
    PRIVATE ${PROJECT_SOURCE_DIR}/src)
  set_target_properties(${target} PROPERTIES
    EXPORT_NAME ${public_name}
    DEFINE_SYMBOL ""
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
    INSTALL_RPATH "$ORIGIN"
    POSITION_INDEPENDENT_CODE ON
    CXX_VISIBILITY_PRESET hidden
    VISIBILITY_INLINES_HIDDEN ON)
  target_compile_options(${target} PRIVATE -fno-semantic-interposition)
  if(ABUT_INSTALL)
    install(TARGETS ${target} EXPORT abut-targets)
  endif()
endfunction()

# Lets a program or a library of this build find abut::cad, which abut::io loads on demand.
function(abut_reads_cad target)
  if(TARGET abut_cad)
    add_dependencies(${target} abut_cad)
    set_property(TARGET ${target} APPEND PROPERTY BUILD_RPATH $<TARGET_FILE_DIR:abut_cad>)
  endif()
endfunction()

# Stops with advice if a package was not found.
function(abut_require found name debian_package)
  if(NOT found)
    message(FATAL_ERROR
      "abut needs ${name}, which was not found. On Debian or Ubuntu:\n"
      "  apt-get install ${debian_package}\n"
      "Or, for all that abut uses:\n"
      "  apt-get install libhwy-dev libboost-dev libfmt-dev libfast-float-dev nlohmann-json3-dev"
      " libutfcpp-dev libcli11-dev libtbb-dev pkgconf libpugixml-dev libzip-dev"
      " libmeshoptimizer-dev libdraco-dev libicu-dev liburdfdom-dev libpng-dev\n"
      "Elsewhere install their equivalents, and name the place in CMAKE_PREFIX_PATH.")
  endif()
endfunction()

# find_package, noted so that the installed static library asks for the same package.
macro(abut_find_dependency name)
  find_package(${name} ${ARGN})
  if(${name}_FOUND)
    set_property(GLOBAL APPEND PROPERTY ABUT_DEPENDENCIES ${name})
  endif()
endmacro()
