// Reference answers for points and shapes.
#include <algorithm>
#include <cmath>

#include "gaps.hpp"
#include "reference.hpp"

namespace bench::reference {
namespace {

/// Eight steps of a `float` at the scene's largest coordinate, or at the length of a query.
double blur_of(const scene& mesh) { return 0x1p-20 * std::max(mesh.magnitude(), 8 * mesh.unit); }

wide_triangle seen_from(const dvec3& eye, const std::array<point, 3>& corners) {
  return {wide(corners[0]) - eye, wide(corners[1]) - eye, wide(corners[2]) - eye};
}

/// Half the solid angle that a triangle fills at the origin (Van Oosterom and Strackee 1983).
double half_solid_angle(const wide_triangle& corners) {
  const auto& [a, b, c] = corners;
  return std::atan2(dot(a, cross(b, c)), length(a) * length(b) * length(c) + dot(a, b) * length(c) +
                                             dot(b, c) * length(a) + dot(c, a) * length(b));
}

/// Where in [0, 1] a convex function first falls to `level`, or `no_hit`.
template <class Function>
double first_fall(const Function& height, double level) {
  constexpr double precision = 1e-9;
  double above = 0, below = 1;
  for (double lo = 0, hi = 1; height(below) > level;) {
    if (hi - lo < precision) return no_hit;
    below = lo + (hi - lo) / 3;
    const double later = hi - (hi - lo) / 3;
    if (height(below) < height(later)) {
      hi = later;
    } else {
      lo = below;
    }
  }
  if (height(above) <= level) return 0;
  while (below - above > precision) {
    const double middle = (above + below) / 2;
    (height(middle) > level ? above : below) = middle;
  }
  return below;
}

}  // namespace

answer distance(const scene& mesh, const point& from) {
  double least = no_hit;
  for (std::size_t id = 0; id < mesh.triangles.size(); ++id) {
    const auto corners = mesh.corners(id);
    if (least < no_hit &&
        !bounds_touch(corners, grown({from, from}, static_cast<float>(2 * least))))
      continue;
    least = std::min(least, distance_to(seen_from(wide(from), corners), {}));
  }
  return {least - blur_of(mesh), least + blur_of(mesh)};
}

answer winding_number(const scene& mesh, const point& from) {
  if (distance(mesh, from).lo <= 0) return {-no_hit, no_hit};
  double angle = 0;
  for (std::size_t id = 0; id < mesh.triangles.size(); ++id) {
    angle += half_solid_angle(seen_from(wide(from), mesh.corners(id)));
  }
  const double turns = angle / (2 * std::acos(-1.0));
  return {turns - 1e-6, turns + 1e-6};
}

answer signed_distance(const scene& mesh, const point& from) {
  const answer apart = distance(mesh, from);
  if (apart.lo <= 0) return {-apart.hi, apart.hi};
  return std::abs(winding_number(mesh, from).lo) > 0.5 ? answer{-apart.hi, -apart.lo} : apart;
}

answer contacts(const scene& mesh, const shape_query& query) {
  const double blur = blur_of(mesh);
  const aabb reach = grown(loose_bounds(query.body), static_cast<float>(blur));
  answer count = 0;
  for (std::size_t id = 0; id < mesh.triangles.size(); ++id) {
    if (!bounds_touch(mesh.corners(id), reach)) continue;
    const double apart = gap(query.body, seen_from({}, mesh.corners(id)));
    count.lo += apart < -blur;
    count.hi += apart <= blur;
  }
  return count;
}

answer overlaps(const scene& mesh, const shape_query& query) {
  const answer count = contacts(mesh, query);
  return {std::min(count.lo, 1.0), std::min(count.hi, 1.0)};
}

answer separation(const scene& mesh, const shape_query& query) {
  const double blur = blur_of(mesh), limit = length(wide(query.motion));
  const aabb reach = grown(loose_bounds(query.body), static_cast<float>(limit + blur));
  double least = limit;
  for (std::size_t id = 0; id < mesh.triangles.size(); ++id) {
    if (!bounds_touch(mesh.corners(id), reach)) continue;
    least = std::min(least, gap(query.body, seen_from({}, mesh.corners(id))));
  }
  return {least - blur, least < -blur ? least + blur : limit + blur};
}

answer sweep(const scene& mesh, const shape_query& query) {
  const double blur = blur_of(mesh), speed = length(wide(query.motion));
  const aabb reach = grown(loose_bounds(query.body), static_cast<float>(speed + blur));
  const sphere ball = bounding_sphere(query.body);
  const capsule passed{ball.center, ball.center + query.motion, ball.radius};
  answer t = no_hit;
  for (std::size_t id = 0; id < mesh.triangles.size(); ++id) {
    const auto corners = mesh.corners(id);
    if (!bounds_touch(corners, reach)) continue;
    if (gap(passed, seen_from({}, corners)) > 4 * blur) continue;
    const auto gap_at = [&](double time) {
      return gap(query.body, seen_from(wide(query.motion) * time, corners));
    };
    const double last = std::min(t.hi, 1.0);
    if (gap_at(0) + gap_at(last) > speed * last + 2 * blur) continue;
    const double earliest = first_fall(gap_at, blur);
    t.lo = std::min(t.lo, earliest);
    if (earliest < t.hi) t.hi = std::min(t.hi, first_fall(gap_at, -blur));
  }
  return t;
}

answer move(const scene& mesh, const shape_query& query) {
  const double speed = length(wide(query.motion)), blur = blur_of(mesh);
  capsule padded = std::get<capsule>(query.body);
  // Several times the skin that a move keeps, and may first have to regain.
  const double padding = padded.radius / 16 + 8 * blur;
  padded.radius += static_cast<float>(padding);
  // A character rises before it walks, and walks before it falls.
  const point& motion = query.motion;
  const point first = motion.y > 0 ? point{0, motion.y, 0} : point{motion.x, 0, motion.z};
  const capsule midway{padded.a + first, padded.b + first, padded.radius};
  if (sweep(mesh, {padded, first}).lo < no_hit ||
      sweep(mesh, {midway, motion - first}).lo < no_hit) {
    // Slopes are walked at full level speed, which adds a climb to the two legs.
    return {0, 2 * speed + padding};
  }
  return {speed - blur, speed + blur};
}

}  // namespace bench::reference
