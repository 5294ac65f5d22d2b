#include "reference.hpp"

#include <algorithm>
#include <cmath>

namespace bench::reference {
namespace {

/// Moving a corner into a ray's frame takes about four `float` operations, each off by up to 2^-24
/// of its distance. This allows four times that.
constexpr double rounding = 0x1p-20;

/// Where a ray may meet a triangle, as distances along it.
struct crossing {
  double earliest, latest;
  bool is_certain;
};

/// The corners are in a frame where the ray runs along +Z from the origin.
std::optional<crossing> cross_z_axis(const std::array<dvec3, 3>& corners) {
  const auto& [a, b, c] = corners;
  const double blur = rounding * std::sqrt(std::max({dot(a, a), dot(b, b), dot(c, c)}));
  for (int axis = 0; axis < 2; ++axis) {
    const auto [lo, hi] = std::minmax({a[axis], b[axis], c[axis]});
    if (lo > blur || hi < -blur) return {};
  }

  double area = 0, weighted_depth = 0, area_blur = 0;
  int surely_left = 0, surely_right = 0;
  for (std::size_t i = 0; i < 3; ++i) {
    const dvec3 &from = corners[(i + 1) % 3], &to = corners[(i + 2) % 3];
    const double weight = cross(from, to).z;
    const double weight_blur = blur * std::hypot(to.x - from.x, to.y - from.y);
    surely_left += weight > weight_blur;
    surely_right += weight < -weight_blur;
    area += weight;
    area_blur += weight_blur;
    weighted_depth += weight * corners[i].z;
  }
  if (surely_left > 0 && surely_right > 0) return {};

  const auto [front, back] = std::minmax({a.z, b.z, c.z});
  if (std::abs(area) <= area_blur) return crossing{front - blur, back + blur, false};
  const double depth = weighted_depth / area;
  const double depth_blur = blur + (back - front) * area_blur / std::abs(area);
  return crossing{depth - depth_blur, depth + depth_blur, surely_left == 3 || surely_right == 3};
}

}  // namespace

answer candidates(const scene& mesh, const aabb& box) {
  double count = 0;
  for (std::size_t id = 0; id < mesh.triangles.size(); ++id) {
    count += bounds_touch(mesh.corners(id), box);
  }
  return count;
}

answer closest_hit(const scene& mesh, const ray& query) {
  const double speed = length(wide(query.direction));
  const dvec3 z = wide(query.direction) / speed;
  const dvec3 sideways = cross(z, std::abs(z.x) < 0.5 ? dvec3{1, 0, 0} : dvec3{0, 1, 0});
  const dvec3 x = sideways / length(sideways), y = cross(z, x);
  const auto in_frame = [&](const point& p) {
    const dvec3 offset = wide(p) - wide(query.origin);
    return dvec3{dot(offset, x), dot(offset, y), dot(offset, z)};
  };

  answer t = no_hit;
  for (std::size_t id = 0; id < mesh.triangles.size(); ++id) {
    const auto [a, b, c] = mesh.corners(id);
    const auto met = cross_z_axis({in_frame(a), in_frame(b), in_frame(c)});
    if (!met) continue;
    const double earliest = met->earliest / speed, latest = met->latest / speed;
    if (latest < query.min_t || earliest > query.max_t) continue;
    t.lo = std::min(t.lo, earliest);
    if (met->is_certain && earliest >= query.min_t && latest <= query.max_t) {
      t.hi = std::min(t.hi, latest);
    }
  }
  return t;
}

answer any_hit(const scene& mesh, const ray& query) {
  const answer t = closest_hit(mesh, query);
  return {t.hi < no_hit ? 1.0 : 0.0, t.lo < no_hit ? 1.0 : 0.0};
}

}  // namespace bench::reference
