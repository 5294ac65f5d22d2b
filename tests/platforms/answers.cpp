// Prints the back ends in use, then digests of seeded answers, which every platform must share.
// answers.txt holds the digests. Change it only with an answer that is meant to change.
// Inputs use no libm function, and draw numbers only where the order of evaluation is fixed.
#include <collidra/collidra.hpp>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "../digest/sha256_known_answers.hpp"
#include "../support/meshes.hpp"
#include "../support/random.hpp"
#include "transcript.hpp"

namespace {

using namespace collidra;
using platforms::transcript;
using platforms::visits;
using vec = vec3<float>;

constexpr int rounds = 300;
constexpr std::uint32_t side = 16;

void expect(bool holds, const char* topic, const char* complaint) {
  if (holds) return;
  std::fprintf(stderr, "%s: %s\n", topic, complaint);
  std::exit(EXIT_FAILURE);
}

template <class T>
T take(result<T> outcome) {
  if (!outcome) expect(false, "refused", outcome.error().message());
  return *std::move(outcome);
}

/// Every fourth position lies on the level's grid, where triangles tie and exact arithmetic
/// decides.
template <class T>
class inputs {
public:
  using vector = vec3<T>;

  // At -O2, GCC 12 can drop a narrowing that is followed by a widening, and so change the inputs.
  T size() { return detail::fp_barrier(static_cast<T>(numbers_.between(0.125, 1))); }
  vector offset(double reach) { return detail::convert<T>(numbers_.in_cube(-reach, reach)); }
  vector position() {
    if (numbers_.below(4) == 0) return {whole(side), whole(3), whole(side)};
    return detail::convert<T>(support::dvec3{numbers_.between(0, side), numbers_.between(-1, 3),
                                             numbers_.between(0, side)});
  }
  quat<T> rotation() { return {size(), -size(), size(), size()}; }

  ray<vector> next_ray() { return {position(), numbers_.below(4) == 0 ? down : offset(1)}; }
  sphere<vector> next_sphere() { return {position(), size()}; }
  box<vector> next_box() { return {position(), {size(), size(), size()}, rotation()}; }
  capsule<vector> next_capsule() {
    const vector foot = position();
    return {foot, foot + offset(1), size()};
  }

private:
  static constexpr vector down = {0, -1, 0};

  T whole(std::uint32_t limit) { return static_cast<T>(numbers_.below(limit)); }

  support::random numbers_{7};
};

/// Ground that is half flat and half rough, under loose triangles of very uneven size.
template <class T>
support::test_mesh<T> make_level() {
  support::random numbers(1);
  auto level = support::height_field<T>(
      side, [&](double x, double /*z*/) { return 2 * x < side ? 0 : numbers.between(0, 1); });
  const auto litter = support::moved<T>(support::triangle_soup<T>(200, 2), 4, {8, 4, 8});
  for (std::size_t id = 0; id < litter.triangles.size(); ++id) {
    level.add(litter.corner(id, 0), litter.corner(id, 1), litter.corner(id, 2));
  }
  return level;
}

/// Collects what `ask(in, out)` answers over all rounds.
template <class T = float, class Ask>
transcript repeat(Ask ask) {
  inputs<T> in;
  transcript out;
  for (int round = 0; round < rounds; ++round) ask(in, out);
  return out;
}

class report {
public:
  void print(const char* topic, const transcript& answers) {
    std::printf("%-18s %.16s\n", topic, to_hex(answers.digest()).c_str());
    all_.add(answers.summary());
  }

  template <class T = float, class Index, class Ask>
  transcript query(const char* topic, const Index& index, Ask ask) {
    const transcript answers =
        repeat<T>([&](inputs<T>& in, transcript& out) { ask(index, in, out); });
    expect(answers.found() > rounds / 4, topic, "too few queries found anything");
    print(topic, answers);
    return answers;
  }

  template <class Ask>
  void query_both(const char* topic, const bvh<vec>& tree, const spatial_hash<vec>& hash, Ask ask) {
    const transcript on_hash = repeat([&](auto& in, transcript& out) { ask(hash, in, out); });
    expect(query(topic, tree, ask).digest() == on_hash.digest(), topic, "tree and hash disagree");
  }

  void finish() const { std::printf("digest             %s\n", to_hex(all_.digest()).c_str()); }

private:
  transcript all_;
};

const auto ask_nearest_ray = [](const auto& index, auto& in, transcript& out) {
  out.add(raycast(index, in.next_ray()));
};

const auto ask_other_rays = [](const auto& index, auto& in, transcript& out) {
  const ray<vec> rays[] = {in.next_ray(), in.next_ray(), in.next_ray()};
  decltype(raycast(index, rays[0])) hits[3];
  raycast_batch(index, rays, hits);
  visits crossed;
  raycast_all(index, rays[0], crossed);
  out.add(hits[0], hits[1], hits[2], crossed.all(), raycast_any(index, rays[1]));
};

const auto ask_candidates = [](const auto& index, auto& in, transcript& out) {
  const vec corner = in.position();
  visits nearby;
  for_each_candidate(index, aabb<vec>{corner - vec{1, 1, 1}, corner}, nearby);
  out.add(nearby.all());
};

const auto ask_closest = [](const auto& index, auto& in, transcript& out) {
  const auto point = in.position();
  out.add(closest_point(index, point), is_inside(index, point));
};

const auto next_sphere = [](auto& in) { return in.next_sphere(); };
const auto next_capsule = [](auto& in) { return in.next_capsule(); };
const auto next_box = [](auto& in) { return in.next_box(); };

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

const auto ask_move = [](const auto& index, auto& in, transcript& out) {
  move_options walking;
  walking.step_height = walking.snap_distance = 0.3;
  const vec motion = in.offset(2) - vec{0, 2, 0};
  const auto moved = move_and_slide(index, in.next_capsule(), motion, walking);
  out.add(moved.shape.a, moved.shape.b, moved.displacement, moved.ground, moved.stuck);
};

void run_queries(report& answers) {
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
void run_double_queries(report& answers) {
  const auto level = make_level<double>();
  const auto tree = take(build_bvh(level.view()));
  answers.query<double>("double-rays", tree, ask_nearest_ray);
  answers.query<double>("double-closest", tree, ask_closest);
  answers.query<double>("double-sweeps", tree, ask_sweep(next_capsule));
}

/// Every query that takes a convex shape, on a mesh and on each kind of convex target. In `double`,
/// which shows every rounding.
void run_convex_queries(report& answers) {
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

  transcript hulls;
  for (int round = 0; round < 200; ++round) {
    const posed_hull target{hull, {in.offset(0.5), in.rotation()}};
    const wide from = in.offset(2.5);
    ask(target, posed_hull{hull, {from, in.rotation()}}, -from, hulls);
  }
  answers.print("hull-pairs", hulls);
}

void run_mesh_pair_queries(report& answers) {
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

transcript height_fields() {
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

transcript scenes() {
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
void run_scene_queries(report& answers) {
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
transcript convex_targets() {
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

transcript winding_numbers() {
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

transcript solids() {
  const auto rock = support::rough_ball<double>(3, 0.3, 3);
  const auto hull = take(build_hull(rock.view()));
  transcript out;
  for (const auto& point : hull.points()) out.add(point);
  for (const auto& corners : hull.triangles()) out.add(corners[0], corners[1], corners[2]);
  for (const auto& face : hull.planes()) out.add(face.normal, face.offset);
  out.add(take(mass_of(hull, 2.7)), take(mass_of_solid(rock.view(), 2.7)));
  return out;
}

/// A rock with holes, and with cracks round every third triangle.
transcript open_meshes() {
  const auto rock = support::rough_ball<double>(3, 0.3, 6);
  support::test_mesh<> broken;
  for (std::size_t id = 0; id < rock.triangles.size(); ++id) {
    if (id % 11 == 0 || id < 40) continue;
    const support::dvec3 shift{id % 3 == 0 ? 0x1p-14 : 0, 0, 0};
    broken.add(rock.corner(id, 0) + shift, rock.corner(id, 1), rock.corner(id, 2) - shift);
  }
  clean_options options{};
  options.close_holes = true;
  closing_report closing{};
  const auto closed = take(clean_mesh(broken.view(), options, closing));
  transcript out;
  for (const auto& corners : closed.triangles) out.add(corners[0], corners[1], corners[2]);
  out.add(closing.cracks, closing.holes, closing.open_length, closing.added_area);
  out.add(take(mass_of_solid(closed.mesh(), 2.7)), take(mass_of_shell(broken.view(), 0.01, 2.7)));
  return out;
}

transcript fits() {
  const auto rock = support::rough_ball<double>(0, 0.6, 7);
  const auto [center, half, turn] = take(fit_box(rock.view()));
  const auto ball = take(fit_sphere(rock.view()));
  const auto pill = take(fit_capsule(rock.view()));
  transcript out;
  out.add(center, half, turn.x, turn.y, turn.z, turn.w);
  out.add(ball.center, ball.radius, pill.a, pill.b, pill.radius);
  const convex_hull<support::dvec3> pieces[] = {
      take(build_hull(rock.view())),
      take(build_hull(support::moved<double>(rock, 0.9, {0.3, 0.2, 0.1}).points))};
  out.add(take(mass_of_union(pieces, 2.7)));
  return out;
}

/// A rock with a hole and two groups, by a distance and by a budget.
transcript simplified_meshes() {
  auto rock = support::rough_ball(2, 0.1, 7);
  rock.triangles.pop_back();
  std::vector<std::uint32_t> groups(32, 1);
  groups.resize(rock.triangles.size(), 0);
  transcript out;
  for (const std::size_t budget : {0U, 100U}) {
    const auto fewer = take(simplify(rock.view(), {0.15, budget, groups}));
    for (const auto& point : fewer.points) out.add(point);
    for (const auto& corners : fewer.triangles) out.add(corners[0], corners[1], corners[2]);
    for (const std::uint32_t id : fewer.source_triangles) out.add(id);
    out.add(fewer.distance);
  }
  return out;
}

transcript convex_pieces() {
  auto rock = support::rough_ball(0, 0.6, 7);
  rock.triangles.pop_back();
  transcript out;
  for (const bool encloses : {false, true}) {
    const auto made = take(decompose(rock.view(), {2, 8, 0, encloses}));
    for (const auto& hull : made.pieces()) {
      for (const auto& point : hull.points()) out.add(point);
    }
    out.add(made.excess(), made.missing());
  }
  return out;
}

transcript files() {
  const auto rock = support::moved<float>(support::rough_ball(2, 0.3, 4), 37.3);
  const auto text = take(encode_obj(rock.view()));
  const auto read_back = take(read_model<vec>(text.data(), text.size()));
  transcript out;
  out.add_bytes(text);
  out.add_bytes(take(encode_collider(read_back.mesh())));
  out.add_bytes(take(encode_stl(rock.view())));
  out.add_bytes(take(encode_nnl(take(build_nnl(rock.view())))));

  // Numbers at and beside the midpoints of floats, and the least float.
  constexpr std::string_view awkward =
      "v 16777217 1.00000005960464477539062501 1.4e-45\nv 0.1 -3.4028235e38 7.038531e-26\n"
      "v 1.000000059604644775390625 -0 123456789012345678901234567890\nf 1 2 3\n";
  const auto parsed = take(read_model<vec>(awkward.data(), awkward.size()));
  out.add_bytes(take(encode_obj(parsed.mesh())));
  return out;
}

transcript glb_and_ply() {
  const auto rock = support::moved<float>(support::rough_ball(2, 0.3, 4), 37.3);
  transcript out;
  for (const auto& file : {take(encode_glb(rock.view())), take(encode_ply(rock.view()))}) {
    out.add_bytes(file);
    const auto read_back = take(read_model<vec>(file.data(), file.size()));
    out.add_bytes(take(encode_collider(read_back.mesh())));
  }
  return out;
}

void check_sha256() {
  for (const auto& code : detail::sha256_backends) {
    if (!code.runs_here()) continue;
    const std::string fault = sha256_known_answers::fault_in_examples(code) +
                              sha256_known_answers::fault_in_lengths_and_splits(code);
    expect(fault.empty(), code.name, fault.c_str());
  }
}

}  // namespace

int main() {
  std::printf("%s %s\n", backend_name(active_backend()), sha256_backend_name());
  check_sha256();
  report answers;
  run_queries(answers);
  run_double_queries(answers);
  run_convex_queries(answers);
  run_mesh_pair_queries(answers);
  answers.print("height-fields", height_fields());
  answers.print("scenes", scenes());
  answers.print("winding-numbers", winding_numbers());
  answers.print("solids", solids());
  answers.print("open-meshes", open_meshes());
  answers.print("fits", fits());
  answers.print("simplified-meshes", simplified_meshes());
  answers.print("convex-pieces", convex_pieces());
  answers.print("files", files());
  answers.print("glb-and-ply", glb_and_ply());
  answers.print("convex-targets", convex_targets());
  run_scene_queries(answers);
  answers.finish();
}
