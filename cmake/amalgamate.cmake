# Writes the whole library as one header: cmake -DOUT=collidra.hpp -P cmake/amalgamate.cmake
#
# Each #include "..." gives way to its file. A header stands once, unless its first copy is under an
# #if that has ended. An .inl stands wherever it is included, so a kernel stands once for each
# back end that one unit can compile.
cmake_minimum_required(VERSION 3.16)

if(NOT OUT)
  message(FATAL_ERROR "Name the header to write, with -DOUT=collidra.hpp before -P.")
endif()
get_filename_component(root "${CMAKE_CURRENT_LIST_DIR}" DIRECTORY)

# C++ is full of semicolons and brackets, so its text is never treated as a list.
function(emit text)
  set_property(GLOBAL APPEND_STRING PROPERTY output "${text}")
endfunction()

# The property `visible` lists the headers that the compiler is sure to have read, with a mark for
# each #if that is open.
function(follow_condition directive)
  get_property(visible GLOBAL PROPERTY visible)
  if(directive MATCHES "^#(el|endif)")
    string(REGEX REPLACE ";?#[^#]*$" "" visible "${visible}")
  endif()
  if(directive MATCHES "^#(if|el)")
    list(APPEND visible "#")
  endif()
  set_property(GLOBAL PROPERTY visible "${visible}")
endfunction()

# Emits a file, named from include/collidra, with all that it includes.
function(expand file)
  get_property(visible GLOBAL PROPERTY visible)
  if(file IN_LIST visible)
    return()
  endif()
  file(READ "${root}/include/collidra/${file}" rest)
  get_filename_component(folder "/${file}" DIRECTORY)

  get_property(is_repeat GLOBAL PROPERTY "written ${file}")
  set_property(GLOBAL PROPERTY "written ${file}" ON)
  set(rest "\n${rest}")
  if(is_repeat)
    string(REGEX REPLACE "\n *//[^\n]*" "" rest "${rest}")
  endif()

  emit("\n// collidra/${file}")
  if(file MATCHES "\\.hpp$")
    set_property(GLOBAL APPEND PROPERTY visible ${file})
    string(MAKE_C_IDENTIFIER "COLLIDRA_HAS_READ_${file}" guard)
    string(TOUPPER ${guard} guard)
    string(REPLACE "\n#pragma once" "" rest "${rest}")
    emit("\n#ifndef ${guard}\n#define ${guard}")
    set(ending "#endif")
  else()
    set(ending "")
  endif()

  while(rest MATCHES "\n(#(if|el|endif|include [^<]|(define|undef) COLLIDRA_KERNEL)[^\n]*)")
    set(directive "${CMAKE_MATCH_1}")
    string(FIND "${rest}" "\n${directive}" start)
    string(LENGTH "\n${directive}" length)
    math(EXPR end "${start} + ${length}")
    string(SUBSTRING "${rest}" 0 ${start} before)
    string(SUBSTRING "${rest}" ${end} -1 rest)
    emit("${before}")

    string(REPLACE "#include COLLIDRA_KERNEL" "#include ${kernel}" directive "${directive}")
    if(directive MATCHES "^#define COLLIDRA_KERNEL (\".*\")")
      set(kernel "${CMAKE_MATCH_1}")
    elseif(directive MATCHES "^#include \"([^\"]*)\"")
      get_filename_component(included "${folder}/${CMAKE_MATCH_1}" ABSOLUTE)
      string(REGEX MATCH "[^/:]+(/.*)?$" included "${included}")  # Without the root or a drive.
      expand(${included})
    elseif(directive MATCHES "^#include")
      message(FATAL_ERROR "${file}: cannot follow ${directive}")
    elseif(NOT directive MATCHES "^#undef")
      follow_condition("${directive}")
      emit("\n${directive}")
    endif()
  endwhile()
  emit("${rest}${ending}")
endfunction()

function(expand_if macro file)
  emit("\n\n#ifdef ${macro}")
  follow_condition("#if")
  expand(${file})
  follow_condition("#endif")
  emit("\n#endif")
endfunction()

file(STRINGS "${root}/include/collidra/core/config.hpp" version REGEX "^#define COLLIDRA_VERSION_")
string(REGEX MATCHALL "[0-9]+" version "${version}")
list(JOIN version . version)
file(READ "${root}/LICENSE" licence)

emit("/*
Collidra ${version}, the whole library in one header. Written by cmake/amalgamate; do not edit.

Define these before you include it, for the parts that need the operating system:
  COLLIDRA_WITH_FILES    loading, saving and hashing files, as <collidra/files.hpp>
  COLLIDRA_WITH_THREADS  a runner on std::thread, as <collidra/threads.hpp>

${licence}*/
")
expand(collidra.hpp)
expand(generate.hpp)
expand_if(COLLIDRA_WITH_FILES files.hpp)
expand_if(COLLIDRA_WITH_THREADS threads.hpp)

get_property(output GLOBAL PROPERTY output)
file(WRITE "${OUT}" "${output}\n")
