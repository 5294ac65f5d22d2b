// Everything but what is in files.hpp, generate.hpp and threads.hpp.
#pragma once

// libstdc++ removes a host's `min` and `max` macros, or else fails on them.
#pragma push_macro("min")
#pragma push_macro("max")
#undef min
#undef max

// The queries come first. They call the most templates, and GCC is slower at each call the more
// names it has read.
#include "core/owned_mesh.hpp"
#include "core/progress.hpp"
#include "core/validate_mesh.hpp"
#include "geometry/transform_algebra.hpp"
#include "query/bounds_of.hpp"
#include "query/candidates.hpp"
#include "query/character.hpp"
#include "query/closest_point.hpp"
#include "query/contacts.hpp"
#include "query/convex_target.hpp"
#include "query/hull_shape.hpp"
#include "query/inside.hpp"
#include "query/manifold.hpp"
#include "query/mesh_pair.hpp"
#include "query/move_and_slide.hpp"
#include "query/point/signed_closest_point.hpp"
#include "query/point/winding_number.hpp"
#include "query/raycast.hpp"
#include "query/raycast_batch.hpp"
#include "query/scene/hits.hpp"
#include "query/scene/pairs.hpp"
#include "query/scene/terrain_callback.hpp"
#include "query/scene_queries.hpp"
#include "query/separation.hpp"
#include "query/sweep.hpp"
#include "query/terrain_callback.hpp"
#include "spatial/bvh.hpp"
#include "spatial/bvh_file.hpp"
#include "spatial/height_field.hpp"
#include "spatial/height_field_options.hpp"
#include "spatial/placement.hpp"
#include "spatial/scene.hpp"
#include "spatial/scene_fwd.hpp"
#include "spatial/spatial_hash.hpp"

// The rest.
#include "digest/sha256.hpp"
#include "format/b3collider.hpp"
#include "format/edit_model.hpp"
#include "format/glb_writer.hpp"
#include "format/instanced_model.hpp"
#include "format/nnl.hpp"
#include "format/obj_writer.hpp"
#include "format/ply_writer.hpp"
#include "format/read_model.hpp"
#include "format/read_options.hpp"
#include "format/replace_mesh.hpp"
#include "format/stl_writer.hpp"
#include "format/text_model.hpp"
#include "geometry/clean.hpp"
#include "solid/body_mass.hpp"
#include "solid/build_hull.hpp"
#include "solid/inertia_check.hpp"
#include "solid/mass_algebra.hpp"
#include "solid/mass_of.hpp"
#include "solid/mass_of_shell.hpp"
#include "solid/mass_of_solid.hpp"

#pragma pop_macro("max")
#pragma pop_macro("min")
