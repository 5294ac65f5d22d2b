# Runs TOOL on MODEL, in FOLDER, with each of its commands, flags and named values.
cmake_minimum_required(VERSION 3.16)

file(REMOVE_RECURSE ${FOLDER})
file(MAKE_DIRECTORY ${FOLDER})

function(accepts)
  execute_process(COMMAND ${TOOL} ${ARGN} WORKING_DIRECTORY ${FOLDER}
    RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE complaint)
  if(NOT status EQUAL 0)
    list(JOIN ARGN " " words)
    message(SEND_ERROR "collidra ${words}: status ${status}: ${complaint}")
  endif()
  set(output "${output}" PARENT_SCOPE)
  set(tried ${tried} ${ARGN} PARENT_SCOPE)
endfunction()

function(has_keys json)
  foreach(key IN LISTS ARGN)
    if(NOT json MATCHES "\"${key}\":")
      message(SEND_ERROR "inspect --json has no key '${key}': ${json}")
    endif()
  endforeach()
endfunction()

accepts(--version)
accepts(-h)
accepts(help)
accepts(bake --help)

accepts(bake ${MODEL} level.b3collider)
file(SHA256 ${FOLDER}/level.b3collider digest)
accepts(bake ${MODEL} level.b3collider --replace ${digest})
accepts(bake --scale=2 -- ${MODEL} scaled.b3collider)
accepts(bake ${MODEL} moved.b3collider --object * --object ?* --axes x,z,-y --scale 2 --weld 0.001)
accepts(bake ${MODEL} steps.b3collider --drop-zero-area --drop-repeated --drop-unused --fix-winding)
accepts(bake ${MODEL} clean.b3collider --clean)
accepts(bake ${MODEL} hull.b3collider --hull --max-points 8)
accepts(bake ${MODEL} text.stl --text)
accepts(bake ${MODEL} flags.nnl --shift 4 --no-auto-walls --flags-from-names
  --flags *=shadow+pass_throwables+pass_camera+push_back+push_if_stuck)
foreach(surface unset dirt second_dirt sand stone grass water wood second_stone metal)
  accepts(bake ${MODEL} ${surface}.nnl --flags *=${surface})
endforeach()
foreach(format b3collider nnl obj stl dat glb ply)
  accepts(bake ${MODEL} by_extension.${format})
  accepts(bake ${MODEL} ${format}_by_flag --format ${format})
endforeach()

accepts(inspect ${MODEL})
accepts(inspect hull.b3collider --density 2 --json)
has_keys("${output}" format sha256 points triangles min max area objects name closed weighed_as
  volume mass center inertia principal_moments principal_rotation)
file(WRITE ${FOLDER}/open.obj "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
accepts(inspect open.obj --json)
has_keys("${output}" not_weighed)

accepts(view ${MODEL} a.png --size 8x6 --from 1,2,-1 --up z --color part --back plain)
accepts(view ${MODEL} b.png --size 8 --from -y --color surface --back red)
file(SHA256 ${FOLDER}/b.png digest)
accepts(view ${MODEL} b.png --size 8 --color plain --back hidden --replace ${digest})

# A new flag joins the promise.
accepts(--help)
string(REGEX MATCHALL "--[a-z][a-z-]*" offered "${output}")
list(REMOVE_ITEM offered ${tried})
if(offered)
  message(SEND_ERROR "The help offers flags that are not tried here: ${offered}")
endif()
