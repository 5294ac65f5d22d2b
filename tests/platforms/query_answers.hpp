// What every query answers, on each kind of target.
#pragma once

#include <cstdint>
#include <utility>

#include "report.hpp"

namespace platforms {

inline const auto ask_nearest_ray = [](const auto& index, auto& in, transcript& out) {
  out.add(raycast(index, in.next_ray()));
};

inline const auto ask_other_rays = [](const auto& index, auto& in, transcript& out) {
  const ray<vec> rays[] = {in.next_ray(), in.next_ray(), in.next_ray()};
  decltype(raycast(index, rays[0])) hits[3];
  raycast_batch(index, rays, hits);
  visits crossed;
  raycast_all(index, rays[0], crossed);
  out.add(hits[0], hits[1], hits[2], crossed.all(), raycast_any(index, rays[1]));
};

inline const auto ask_candidates = [](const auto& index, auto& in, transcript& out) {
  const vec corner = in.position();
  visits nearby;
  for_each_candidate(index, aabb<vec>{corner - vec{1, 1, 1}, corner}, nearby);
  out.add(nearby.all());
};

inline const auto ask_closest = [](const auto& index, auto& in, transcript& out) {
  const auto point = in.position();
  out.add(closest_point(index, point), is_inside(index, point));
};

inline const auto next_sphere = [](auto& in) { return in.next_sphere(); };
inline const auto next_capsule = [](auto& in) { return in.next_capsule(); };
inline const auto next_box = [](auto& in) { return in.next_box(); };

template <class Next>
auto ask_contacts(Next next, seam_handling seams = seam_handling::none) {
  return [=](const auto& index, auto& in, transcript& out) {
    query_options options;
    options.seams = seams;
    const auto shape = next(in);
    visits touched;
    for_each_contact(index, shape, touched, options);
    out.add(touched.all(), overlaps(index, shape));
  };
}

template <class Next>
auto ask_sweep(Next next) {
  return [=](const auto& index, auto& in, transcript& out) {
    const auto motion = in.offset(4);
    out.add(sweep(index, next(in), motion));
  };
}

inline const auto ask_move = [](const auto& index, auto& in, transcript& out) {
  move_options walking;
  walking.step_height = walking.snap_distance = 0.3;
  const vec motion = in.offset(2) - vec{0, 2, 0};
  const auto moved = move_and_slide(index, in.next_capsule(), motion, walking);
  out.add(moved.shape.a, moved.shape.b, moved.displacement, moved.ground, moved.stuck);
};

inline void run_queries(report& answers) {
  const auto level = make_level<float>();
  const auto tree = take(build_bvh(level.view()));
  const auto hash = take(build_spatial_hash(level.view()));
  answers.query_both("rays", tree, hash, ask_nearest_ray);
  answers.query_both("batches", tree, hash, ask_other_rays);
  answers.query_both("candidates", tree, hash, ask_candidates);
  answers.query_both("closest", tree, hash, ask_closest);
  answers.query_both("contacts-sphere", tree, hash, ask_contacts(next_sphere));
  answers.query_both("contacts-capsule", tree, hash, ask_contacts(next_capsule));
  answers.query_both("contacts-box", tree, hash, ask_contacts(next_box));
  answers.query_both("seams", tree, hash, ask_contacts(next_sphere, seam_handling::smooth));
  answers.query_both("sweeps-sphere", tree, hash, ask_sweep(next_sphere));
  answers.query_both("sweeps-capsule", tree, hash, ask_sweep(next_capsule));
  answers.query_both("sweeps-box", tree, hash, ask_sweep(next_box));
  answers.query_both("moves", tree, hash, ask_move);

  const auto pebble = support::rough_ball(1, 0.3, 5);
  const auto hull = take(build_hull(pebble.view()));
  const auto next_hull = [&](auto& in) { return posed_hull{hull, {in.position(), in.rotation()}}; };
  answers.query("contacts-hull", tree, ask_contacts(next_hull));
  answers.query("sweeps-hull", tree, ask_sweep(next_hull));

  const pose<vec> tilted{{15, 0, 1}, {0.03F, 0.1F, -0.02F, 1}};
  answers.query("placed", take(place(tree, tilted, {-1.1F, 0.7F, 1})), ask_nearest_ray);

  // A tree's file is in the writer's byte order, so only its answers can be compared.
  const auto file = take(encode_bvh(tree, sha256_digest{}));
  const auto opened = take(view_bvh(file.data(), file.size(), level.view(), sha256_digest{}));
  answers.query("prebuilt", opened, ask_nearest_ray);
}

// Narrowing to float hides most of a wrong rounding, which these show.
inline void run_double_queries(report& answers) {
  const auto level = make_level<double>();
  const auto tree = take(build_bvh(level.view()));
  answers.query<double>("double-rays", tree, ask_nearest_ray);
  answers.query<double>("double-closest", tree, ask_closest);
  answers.query<double>("double-sweeps", tree, ask_sweep(next_capsule));
}

/// Every query that takes a convex shape, on a mesh and on each kind of convex target. In `double`,
/// which shows every rounding.
inline void run_convex_queries(report& answers) {
  using wide = vec3<double>;
  const auto level = make_level<double>();
  const auto tree = take(build_bvh(level.view()));
  const auto hull = take(build_hull(support::rough_ball<double>(1, 0.3, 5).view()));
  const auto for_each_kind = [&](inputs<double>& in, const wide& at, auto use) {
    const wide end = at + in.offset(1);
    use(capsule<wide>{at, end, in.size()});
    use(box<wide>{at, {in.size(), in.size(), in.size()}, in.rotation()});
    use(cylinder<wide>{at, end, in.size()});
    use(cone<wide>{at, end, in.size()});
    use(scaled_hull{hull, {at, in.rotation()}, {in.size(), -1, in.size()}});
  };
  const auto ask = [](const auto& target, const auto& shape, const wide& motion, transcript& out) {
    query_options options{};
    options.margin = 0.125;
    visits patches;
    for_each_manifold(target, shape, patches, options);
    out.add(separation(target, shape), patches.all(), sweep(target, shape, motion));
  };

  inputs<double> in;
  transcript pairs, on_mesh;
  for (int round = 0; round < 20; ++round) {
    for_each_kind(in, in.position(),
                  [&](const auto& shape) { ask(tree, shape, in.offset(2), on_mesh); });
    for_each_kind(in, {0, 0, 0}, [&](const auto& target) {
      const wide from = in.offset(2);
      pairs.add(raycast(target, {from, -from}), signed_distance(target, from));
      for_each_kind(in, from, [&](const auto& shape) { ask(target, shape, -from, pairs); });
    });
  }
  answers.print("convex-pairs", pairs);
  answers.print("convex-on-mesh", on_mesh);

  // A cube of 27 points, each of which is there three times but for a slight error.
  inputs<double> rough;
  std::vector<wide> lattice;
  for (int i = 0; i < 81; ++i) {
    const int x = i % 3, y = i / 3 % 3, z = i / 9 % 3;
    lattice.push_back(wide{x - 1.0, y - 1.0, z - 1.0} + rough.offset(0x1p-24));
  }
  const auto cube = take(build_hull(lattice));
  transcript untidy;
  for (int round = 0; round < 40; ++round) {
    const wide from = rough.offset(3);
    ask(scaled_hull{cube, {}, {1, 1, 1}}, scaled_hull{cube, {from, rough.rotation()}, {1, 1, 1}},
        -from, untidy);
  }
  answers.print("untidy-hulls", untidy);

  transcript hulls;
  for (int round = 0; round < 200; ++round) {
    const posed_hull target{hull, {in.offset(0.5), in.rotation()}};
    const wide from = in.offset(2.5);
    ask(target, posed_hull{hull, {from, in.rotation()}}, -from, hulls);
  }
  answers.print("hull-pairs", hulls);
}

inline void run_mesh_pair_queries(report& answers) {
  using wide = vec3<double>;
  const auto level = make_level<double>();
  const auto rock = support::rough_ball<double>(2, 0.3, 5);
  const auto tree = take(build_bvh(level.view())), prop = take(build_bvh(rock.view()));
  visits crossed;
  const auto note = [&](std::uint64_t a, std::uint64_t b) { crossed(a << 32 | b); };
  for_each_self_intersection(tree, note);

  inputs<double> in;
  transcript pairs, transforms;
  for (int round = 0; round < 40; ++round) {
    const pose<wide> where{in.position(), in.rotation()};
    const affine<wide> scaled = to_affine(where, {in.size(), -1, in.size()});
    const auto placed = take(place(prop, scaled));
    for_each_intersection(tree, placed, note);
    pairs.add(crossed.all(), overlaps(placed, tree), separation(tree, placed));

    const wide p = in.offset(2);
    const pose<wide> twice = inverse(compose(where, where));
    const affine<wide> back = take(inverse(compose(scaled, scaled)));
    transforms.add(transform_point(twice, p), transform_normal(twice, p), transform_point(back, p),
                   transform_normal(back, p), bounds_of(placed)->lo, triangle_corners(placed, 3)[1],
                   bounds_of(cone<wide>{where.position, p, 1})->hi);
  }
  answers.print("mesh-pairs", pairs);
  answers.print("transforms", transforms);
}

inline transcript height_fields() {
  support::random numbers(5);
  std::int16_t heights[23 * 19];
  for (std::int16_t& height : heights) height = static_cast<std::int16_t>(numbers.below(2000));
  std::uint8_t holes[22 * 18];
  for (std::uint8_t& hole : holes) hole = numbers.below(16) == 0 ? 1 : 0;
  const auto field = take(build_height_field<vec>(
      heights, 23, 19,
      {0, {0.1, -0.3, 0.2}, 0.7, 0.9, 0.001, height_axis::y, cell_diagonal::main, holes}));
  return repeat([&](inputs<float>& in, transcript& out) {
    out.add(raycast(field, in.next_ray()));
    out.add(closest_point(field, in.position()));
    const capsule<vec> body = in.next_capsule();
    out.add(sweep(field, body, in.offset(3)));
  });
}

inline transcript scenes() {
  const auto rock = support::rough_ball(1, 0.3, 5);
  const auto tree = take(build_bvh(rock.view()));
  scene<vec> world;
  inputs<float> places;
  for (int round = 0; round < 30; ++round) {
    take(world.add(places.next_box()));
    const pose<vec> where{places.position(), places.rotation()};
    take(world.add(tree, where, {places.size(), -1, 2}));
  }
  return repeat([&](inputs<float>& in, transcript& out) {
    out.add(raycast(world, in.next_ray()));
    out.add(closest_point(world, in.position()));
    const capsule<vec> body = in.next_capsule();
    visits patches;
    for_each_manifold(world, body, patches);
    out.add(sweep(world, body, in.offset(3)), patches.all());
  });
}

/// The queries that "scenes" leaves out, on a scene with every kind of member.
inline void run_scene_queries(report& answers) {
  const auto level = make_level<float>();
  const auto rock = support::rough_ball(1, 0.3, 5);
  const auto ground = take(build_bvh(level.view())), prop = take(build_bvh(rock.view()));
  const auto beside = support::moved<float>(rock, 0.9, {1, 0.2, 0.1});
  const convex_hull<vec> pieces[] = {std::move(take(build_hulls(rock.view()))[0]),
                                     take(build_hull(beside.view(), {8}))};
  scene<vec> world;
  inputs<float> places;
  take(world.add(ground));
  for (int round = 0; round < 8; ++round) {
    const vec foot = places.position();
    take(world.add(cylinder<vec>{foot, foot + places.offset(1), places.size()}));
    take(world.add(places.next_box()));
    take(world.add(prop, pose<vec>{places.position(), places.rotation()}));
    const std::uint32_t id = take(world.add(pieces));
    expect(bool(world.move(id, {places.position(), places.rotation()})), "scene", "no move");
  }
  expect(world.remove(5) && world.optimize(), "scene", "no change");

  answers.query("scene-batches", world, ask_other_rays);
  answers.query("scene-candidates", world, ask_candidates);
  answers.query("scene-contacts", world, ask_contacts(next_capsule));
  answers.query("scene-gaps", world, [&](const auto& target, auto& in, transcript& out) {
    const capsule<vec> body = in.next_capsule();
    const auto placed = take(place(prop, pose<vec>{body.b, in.rotation()}));
    out.add(separation(target, body), is_inside(target, body.a), signed_distance(target, body.a));
    out.add(separation(target, placed), overlaps(target, placed));
  });

  visits pairs;
  for_each_pair(world, [&](std::uint64_t a, std::uint64_t b) { pairs(a << 32 | b); });
  transcript touching;
  touching.add(pairs.all());
  answers.print("scene-pairs", touching);

  character walker(capsule<vec>{{6, 2, 8}, {6, 3, 8}, 0.3F});
  take(walker.add_to(world));
  answers.query("characters", world, [&](const auto& /*target*/, auto& in, transcript& out) {
    const vec home = vec{8, 0, 8} - walker.shape().a, wander = in.offset(6);
    const auto note = [&](const move_hit<vec>& hit) { out.add(hit.point, hit.normal); };
    out.add(walker.update(world, vec{home.x + wander.x, 0, home.z + wander.z}, 0.05, note));
    out.add(walker.shape().a, walker.velocity(), walker.ground());
    if (in.size() > 0.98F) out.add(walker.jump(3));
    if (in.size() > 0.9F) out.add(walker.set_height(world, double{in.size()} + 1));
  });
}

/// The queries that "convex-pairs" leaves out.
inline transcript convex_targets() {
  return repeat([&](inputs<float>& in, transcript& out) {
    const cone<vec> target{in.offset(1), in.offset(1), in.size()};
    const vec from = in.offset(2);
    const box<vec> crate{from, {in.size(), in.size(), in.size()}, in.rotation()};
    visits touched;
    for_each_contact(target, crate, touched);
    out.add(closest_point(target, from), is_inside(target, from));
    out.add(overlaps(target, crate), touched.all());
  });
}

inline transcript winding_numbers() {
  auto rock = support::moved<float>(support::rough_ball(2, 0.3, 6), 5);
  rock.triangles.resize(100);
  const auto tree = take(build_bvh(rock.view()));
  const auto solid = take(build_winding_solid(tree));
  return repeat([&](inputs<float>& in, transcript& out) {
    const vec point = in.position();
    const auto hit = signed_closest_point(solid, point);
    out.add(*winding_number(solid, point), hit->distance, hit->direction);
  });
}

}  // namespace platforms
