# Turns the ```cpp blocks of the manual in ROOT into three sources in OUT.
#
# The README's first block is a program of its own, and so are the tutorial's blocks together. Any
# other block is the body of a function, unless it has a main() or follows the line
# <!-- file scope -->. Those may use prelude.hpp's names.
cmake_minimum_required(VERSION 3.16)

file(GLOB_RECURSE pages ${ROOT}/docs/*.md)
set(includes "#include \"prelude.hpp\"\n")
set(blocks "")
set(tutorial "")
set(number 0)

foreach(page ${ROOT}/README.md ${pages})
  file(READ ${page} rest)
  set(passed "")
  while(TRUE)
    string(FIND "${rest}" "```cpp\n" start)
    if(start EQUAL -1)
      break()
    endif()
    math(EXPR start "${start} + 7")
    string(SUBSTRING "${rest}" 0 ${start} before)
    string(SUBSTRING "${rest}" ${start} -1 rest)
    string(FIND "${rest}" "```" length)
    string(SUBSTRING "${rest}" 0 ${length} code)

    # So that the compiler names the page and its line.
    string(APPEND passed "${before}")
    string(REGEX REPLACE "[^\n]+" "" line_ends "${passed}")
    string(LENGTH "\n${line_ends}" line)
    set(code "#line ${line} \"${page}\"\n${code}")

    if(number EQUAL 0)
      file(WRITE ${OUT}/readme_example.cpp "${code}")
    elseif(page MATCHES "/tutorial.md$")
      string(APPEND tutorial "${code}")
    else()
      # Our headers and the standard ones move to the top. The prelude stands in for the others.
      string(REGEX MATCHALL "#include <(collidra/[^>]+|[a-z_]+)>" headers "${code}")
      list(JOIN headers "\n" headers)
      string(APPEND includes "${headers}\n")
      string(REGEX REPLACE "#include [^\n]*" "" code "${code}")
      if(before MATCHES "<!-- file scope -->\n```cpp\n$")
        string(APPEND blocks "${code}\n")
      elseif(code MATCHES "int main\\(")
        string(APPEND blocks "namespace block_${number} {\n${code}}\n")
      else()
        # Inline and never called: it is checked in full, but no code is made for it.
        string(APPEND blocks "inline auto block_${number}() {\n${code}}\n")
      endif()
    endif()
    math(EXPR number "${number} + 1")
  endwhile()
endforeach()

if(number LESS 2)
  message(FATAL_ERROR "No C++ blocks were found in the manual.")
endif()
file(WRITE ${OUT}/tutorial.cpp "${tutorial}")
file(WRITE ${OUT}/snippets.cpp "${includes}${blocks}")
