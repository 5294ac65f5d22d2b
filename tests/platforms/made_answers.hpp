// What the library makes: hulls, masses, generated colliders and files.
#pragma once

#include <collidra/generate.hpp>

#include <cstdint>
#include <string_view>
#include <vector>

#include "report.hpp"

namespace platforms {

inline transcript solids() {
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
inline transcript open_meshes() {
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

inline transcript fits() {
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
inline transcript simplified_meshes() {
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

inline transcript convex_pieces() {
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

inline transcript files() {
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

inline transcript glb_and_ply() {
  const auto rock = support::moved<float>(support::rough_ball(2, 0.3, 4), 37.3);
  transcript out;
  for (const auto& file : {take(encode_glb(rock.view())), take(encode_ply(rock.view()))}) {
    out.add_bytes(file);
    const auto read_back = take(read_model<vec>(file.data(), file.size()));
    out.add_bytes(take(encode_collider(read_back.mesh())));
  }
  return out;
}

}  // namespace platforms
