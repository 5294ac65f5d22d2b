#include "rows.hpp"

#include "../trials/trials.hpp"
#include "convex_pairs.hpp"
#include "walks.hpp"

namespace bench {
namespace {

row query_row(const char* name, std::vector<std::string> peers, std::string against,
              scene_trial work) {
  peers.insert(peers.begin(), "collidra");
  return {name, "ns/query", std::move(peers), std::move(against), std::move(work)};
}

template <class Trial>
row shape_row(const char* name, Trial work, shape_kind kind) {
  return query_row(name, {"jolt"}, "jolt",
                   [work, kind](indexed_scene& on, sampling draw) { return work(on, draw, kind); });
}

/// In an interior, one such query can take the peer a millisecond.
template <class Trial>
row slow_shape_row(const char* name, Trial work, shape_kind kind) {
  const auto on_fewer = [work](indexed_scene& on, sampling draw, shape_kind shape) {
    draw.query_count = (draw.query_count + 49) / 50;
    return work(on, draw, shape);
  };
  return shape_row(name, on_fewer, kind);
}

/// A long shape on a diagonal, against the same along an axis.
row slender_row() {
  const auto input = [](const char* name, shape_kind kind) {
    return own_input{name, [kind](sampling draw) { return trials::slender_contacts(draw, kind); }};
  };
  return {"contacts-slender",
          "ns/query",
          {"collidra", "collidra-aligned"},
          "collidra-aligned",
          nullptr,
          {input("capsule", shape_kind::upright_capsule), input("box", shape_kind::turned_box)}};
}

row mesh_pair_row(const char* name, pair_question question) {
  const own_input props{"props",
                        [question](sampling draw) { return trials::mesh_pairs(draw, question); }};
  if (question == pair_question::self_intersections) {
    return {name, "ns/triangle", {"collidra"}, "", nullptr, {props}};
  }
  return {name, "ns/query", {"collidra", "coal"}, "coal", nullptr, {props}};
}

row field_row(const char* name, const char* unit, const scene_trial& work) {
  const own_input field{"field",
                        [work](sampling draw) { return trials::on_height_field(work, draw); }};
  return {name, unit, {"collidra-field", "jolt-field"}, "jolt-field", nullptr, {field}};
}

template <class Trial>
row field_row(const char* name, Trial work, shape_kind kind) {
  return field_row(name, "ns/query",
                   [work, kind](indexed_scene& on, sampling draw) { return work(on, draw, kind); });
}

row level_row(const char* name, std::vector<std::string> peers, trials::level_query kind) {
  const std::string against = peers[0];
  peers.insert(peers.begin(), "collidra");
  const auto make = [kind](sampling draw) { return trials::level_queries(draw, kind, 0); };
  return {name, "ns/query", std::move(peers), against, nullptr, {{"10,000 props", make}}};
}

row level_change_row(const char* name, const char* unit, const char* peer,
                     level_question question) {
  const auto make = [question](sampling draw) { return trials::level_changes(draw, question); };
  return {name, unit, {"collidra", peer}, peer, nullptr, {{"10,000 props", make}}};
}

/// Queries after 1,000 frames of motion, against the same after `optimize`.
row aged_level_row() {
  using trials::level_query;
  const auto input = [](const char* name, level_query kind) {
    return own_input{name,
                     [kind](sampling draw) { return trials::level_queries(draw, kind, 1000); }};
  };
  return {"scene-aged",
          "ns/query",
          {"collidra-aged", "collidra"},
          "collidra",
          nullptr,
          {input("far rays", level_query::far_ray), input("near rays", level_query::near_ray),
           input("sweeps", level_query::sweep)}};
}

row placed_row(const char* name, level_question question) {
  const auto input = [question](const char* form, point scale) {
    return own_input{form,
                     [=](sampling draw) { return trials::placed_prop(draw, question, scale); }};
  };
  return {name,
          "ns/query",
          {"collidra-placed", "collidra-baked"},
          "collidra-baked",
          nullptr,
          {input("rigid", {1, 1, 1}), input("100 to 1", {100, 1, 1})}};
}

/// It has no headline ratio, since times mean little without the qualities beside them.
row generation_row(const char* name, std::vector<std::string> peers, trial (*work)(const scene&)) {
  peers.insert(peers.begin(), "collidra");
  return {name, "ms/prop", std::move(peers), "", nullptr, {}, work};
}

row fit_row(const char* name, primitive kind) {
  const auto work = [kind](const scene& prop) { return trials::fit(prop, kind); };
  return {name, "us/prop", {"collidra"}, "", nullptr, {}, work};
}

scene_trial on_terrain(trial (*work)(indexed_scene&, sampling)) {
  return [work](indexed_scene& on, sampling draw) -> std::optional<trial> {
    if (!on.mesh.is_terrain) return {};
    return work(on, draw);
  };
}

}  // namespace

const std::vector<row>& all_rows() {
  using namespace trials;
  static const std::vector<std::string> ray_casters{"embree-robust", "embree", "jolt"};
  static const std::vector<row> rows{
      query_row("candidates", {"jolt", "bullet"}, best_peer, candidates),
      query_row("closest-point", {"embree"}, "embree", closest_point),
      query_row("signed-distance", {}, "", signed_distance),
      query_row("winding-number", {}, "", winding_number),
      shape_row("sweep-sphere", sweep, shape_kind::ball),
      shape_row("sweep-capsule", sweep, shape_kind::upright_capsule),
      shape_row("sweep-box", sweep, shape_kind::turned_box),
      shape_row("sweep-hull", sweep, shape_kind::turned_hull),
      shape_row("sweep-cylinder", sweep, shape_kind::turned_cylinder),
      shape_row("sweep-cone", sweep, shape_kind::turned_cone),
      shape_row("contacts-sphere", contacts, shape_kind::ball),
      shape_row("contacts-capsule", contacts, shape_kind::upright_capsule),
      slow_shape_row("contacts-box", contacts, shape_kind::turned_box),
      slow_shape_row("contacts-hull", contacts, shape_kind::turned_hull),
      slow_shape_row("contacts-cylinder", contacts, shape_kind::turned_cylinder),
      slow_shape_row("contacts-cone", contacts, shape_kind::turned_cone),
      slender_row(),
      shape_row("overlaps-sphere", overlaps, shape_kind::ball),
      shape_row("overlaps-capsule", overlaps, shape_kind::upright_capsule),
      shape_row("overlaps-box", overlaps, shape_kind::turned_box),
      shape_row("overlaps-hull", overlaps, shape_kind::turned_hull),
      shape_row("overlaps-cylinder", overlaps, shape_kind::turned_cylinder),
      shape_row("overlaps-cone", overlaps, shape_kind::turned_cone),
      slow_shape_row("manifolds-box", manifolds, shape_kind::turned_box),
      slow_shape_row("manifolds-hull", manifolds, shape_kind::turned_hull),
      slow_shape_row("separation-box", separation, shape_kind::turned_box),
      slow_shape_row("separation-hull", separation, shape_kind::turned_hull),
      query_row("move-and-slide", {}, "", move_and_slide),
      character_row("character-tick", tick_figure::mean),
      character_row("character-worst", tick_figure::worst),
      query_row("ray-far", ray_casters, "embree-robust", ray_far),
      query_row("ray-probe", ray_casters, "embree-robust", ray_probe),
      query_row("ray-any", {"embree-robust", "embree"}, "embree-robust", ray_any),
      query_row("ray-batch-far", {"embree"}, "embree", batch_far),
      query_row("ray-batch-probe", {"embree"}, "embree", batch_probe),
      mesh_pair_row("meshes-overlap", pair_question::overlap),
      mesh_pair_row("meshes-distance", pair_question::distance),
      mesh_pair_row("meshes-intersections", pair_question::intersections),
      mesh_pair_row("meshes-self", pair_question::self_intersections),
      level_row("scene-ray-far", {"embree-robust", "jolt"}, level_query::far_ray),
      level_row("scene-ray-near", {"embree-robust", "jolt"}, level_query::near_ray),
      level_row("scene-sweep", {"jolt"}, level_query::sweep),
      level_change_row("scene-move", "ns/move", "jolt", level_question::moves),
      level_change_row("scene-pairs", "ns/frame", "bullet", level_question::pairs),
      aged_level_row(),
      placed_row("placed-ray", level_question::rays),
      placed_row("placed-sweep", level_question::sweeps),
      {"ray-leaks", "rays", {"collidra", "embree-robust", "embree", "jolt"}, "", ray_leaks},
      {"build", "ns/triangle", {"collidra", "embree"}, "embree", build},
      {"build-fast", "ns/triangle", {"collidra-fast", "embree"}, "embree", build},
      {"build-threads",
       "ns/triangle",
       {"collidra-threads", "collidra"},
       "collidra",
       threaded_build},
      {"open-tree", "ns/triangle", {"collidra-opened", "collidra"}, "collidra", open_tree},
      {"refit", "ns/triangle", {"collidra"}, "", refit},
      {"memory", "B/triangle", {"collidra", "embree", "jolt"}, "", memory},
      {"memory-compact", "B/triangle", {"collidra-compact", "jolt"}, "", memory},
      {"hash-candidates", "ns/query", {"collidra-hash", "jolt"}, "jolt", on_terrain(candidates)},
      {"hash-build",
       "ns/triangle",
       {"collidra-hash", "collidra"},
       "collidra",
       on_terrain(hash_build)},
      field_row("field-ray-far", "ns/query", ray_far),
      field_row("field-ray-probe", "ns/query", ray_probe),
      field_row("field-sweep-capsule", sweep, shape_kind::upright_capsule),
      field_row("field-contacts-sphere", contacts, shape_kind::ball),
      field_row("field-build", "ns/triangle", build),
      field_row("field-memory", "B/triangle", memory),
      {"hull-ball",
       "ns/point",
       {"collidra", "qhull"},
       "qhull",
       nullptr,
       {{"100,000", hull_of_ball}}},
      {"hull-sphere",
       "ns/point",
       {"collidra", "qhull"},
       "qhull",
       nullptr,
       {{"20,000", hull_of_sphere}}},
      convex_row("convex-ray", convex_question::raycast),
      convex_row("convex-inside", convex_question::inside),
      convex_row("convex-closest-point", convex_question::closest_point),
      convex_row("convex-overlap", convex_question::overlap),
      convex_row("convex-distance", convex_question::distance),
      convex_row("convex-penetration", convex_question::penetration),
      convex_row("convex-manifold", convex_question::manifold),
      convex_row("convex-sweep", convex_question::sweep),
      generation_row("decompose", {"coacd"}, decompose),
      generation_row("simplify", {"meshoptimizer", "cgal"}, simplify),
      fit_row("fit-box", primitive::fitted_box),
      fit_row("fit-sphere", primitive::fitted_sphere),
      fit_row("fit-capsule", primitive::fitted_capsule),
      {"sha256",
       "ns/KiB",
       {"collidra", "openssl"},
       "openssl",
       nullptr,
       {{"1 MiB", [](sampling draw) { return sha256(1, draw.seed); }},
        {"24 MiB", [](sampling draw) { return sha256(24, draw.seed); }}}},
      {"validate",
       "ns/KiB",
       {"collidra", "memcpy"},
       "memcpy",
       nullptr,
       {{"largest", validate_collider}}},
      {"read-ase", "ns/triangle", {"collidra", "assimp"}, "assimp", nullptr, {{"field", read_ase}}},
      {"read-glb",
       "ns/triangle",
       {"collidra", "assimp", "tinygltf"},
       best_peer,
       nullptr,
       {{"field", read_glb}}},
      {"read-gltf",
       "ns/triangle",
       {"collidra", "assimp", "tinygltf"},
       best_peer,
       nullptr,
       {{"field", read_gltf}}},
      {"read-ply", "ns/triangle", {"collidra", "assimp"}, "assimp", nullptr, {{"field", read_ply}}},
      {"turned-pipes",
       "ns/query",
       {"collidra", "collidra-aligned"},
       "collidra-aligned",
       nullptr,
       {{"rays", rays_among_pipes},
        {"sweeps", sweeps_among_pipes},
        {"closest", closest_among_pipes},
        {"contacts", contacts_among_pipes}}},
      {"growth",
       "ns/triangle",
       {"collidra", "collidra-tenth"},
       "collidra-tenth",
       nullptr,
       {{"build", growth_of_build},
        {"ase", [](sampling draw) { return growth_of_import(draw, "ase"); }},
        {"obj", [](sampling draw) { return growth_of_import(draw, "obj"); }},
        {"stl", [](sampling draw) { return growth_of_import(draw, "stl"); }},
        {"holes", growth_of_closing},
        {"crack", growth_of_stitching},
        {"hollow can", growth_of_hollow_can},
        {"doubled can", growth_of_doubled_can},
        {"copies", growth_of_copies},
        {"cavities", growth_of_cavities},
        {"hull", growth_of_hull},
        {"nnl", growth_of_nnl},
        {"decompose", growth_of_decompose},
        {"simplify", growth_of_simplify},
        {"flat fan", [](sampling /*draw*/) { return growth_of_simplified_fan(0); }},
        {"conical fan", [](sampling /*draw*/) { return growth_of_simplified_fan(1); }}}},
  };
  return rows;
}

}  // namespace bench
