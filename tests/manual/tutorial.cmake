# Follows the tutorial of the manual in ROOT, in FOLDER: TOOL bakes its level, and PROGRAM must print
# what the page shows.
cmake_minimum_required(VERSION 3.16)

file(REMOVE_RECURSE ${FOLDER})
file(MAKE_DIRECTORY ${FOLDER})

file(READ ${ROOT}/docs/start/tutorial.md page)
string(REGEX MATCH "examples/run bake ([^ ]+) ([^ \n]+)" bake "${page}")
execute_process(COMMAND ${TOOL} bake ${ROOT}/${CMAKE_MATCH_1} ${CMAKE_MATCH_2}
  WORKING_DIRECTORY ${FOLDER})
execute_process(COMMAND ${PROGRAM}
  WORKING_DIRECTORY ${FOLDER} RESULT_VARIABLE status OUTPUT_VARIABLE printed)

string(REGEX MATCH "```text\n([^`]+)```" shown "${page}")
if(NOT status EQUAL 0 OR NOT shown STREQUAL "```text\n${printed}```")
  message(FATAL_ERROR "The page shows\n${shown}\nbut the program gave ${status}, and\n${printed}")
endif()
