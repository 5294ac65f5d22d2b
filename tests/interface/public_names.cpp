// Uses every public name as a host would, so that a break stops the build. Nothing here runs: the
// functions are inline and never called, so they are checked in full but cost no code.

// The switches that a host may set, beside the COLLIDRA_ALL_BACKENDS of every test.
#define COLLIDRA_NO_DISPATCH
#define COLLIDRA_ASSERT(condition) static_cast<void>(condition)

#include <collidra/collidra.hpp>
#include <collidra/files.hpp>
#include <collidra/generate.hpp>
#include <collidra/threads.hpp>

#include "character_names.hpp"
#include "convex_names.hpp"
#include "core_names.hpp"
#include "decompose_names.hpp"
#include "fit_names.hpp"
#include "format_names.hpp"
#include "gltf_names.hpp"
#include "height_field_names.hpp"
#include "mesh_pair_names.hpp"
#include "query_names.hpp"
#include "scene_container_names.hpp"
#include "scene_query_names.hpp"
#include "simplify_names.hpp"
#include "solid_names.hpp"
#include "winding_names.hpp"

// The headers that the manual names.
#include <collidra/core/error.hpp>
#include <collidra/digest/sha256.hpp>
#include <collidra/format/b3collider.hpp>
#include <collidra/format/edit_model.hpp>
#include <collidra/format/nnl.hpp>
#include <collidra/format/obj_writer.hpp>
#include <collidra/format/read_model.hpp>
#include <collidra/format/stl_writer.hpp>
#include <collidra/format/text_model.hpp>
#include <collidra/geometry/clean.hpp>
#include <collidra/query/move_and_slide.hpp>
#include <collidra/query/terrain_callback.hpp>
#include <collidra/solid/body_mass.hpp>
#include <collidra/solid/build_hull.hpp>
#include <collidra/solid/inertia_check.hpp>
#include <collidra/solid/mass_algebra.hpp>
#include <collidra/solid/mass_of.hpp>
#include <collidra/solid/mass_of_shell.hpp>
#include <collidra/solid/mass_of_solid.hpp>

static_assert(COLLIDRA_VERSION_MAJOR + COLLIDRA_VERSION_MINOR + COLLIDRA_VERSION_PATCH > 0);
static_assert(COLLIDRA_DISPATCH == 0, "COLLIDRA_NO_DISPATCH must be heeded");
static_assert(COLLIDRA_HAS_PORTABLE == 1, "COLLIDRA_ALL_BACKENDS must be heeded");
