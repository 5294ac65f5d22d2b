#include "fit.hpp"

#include <collidra/generate/fit.hpp>
#include <collidra/solid/mass_of.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "progress.hpp"
#include "text.hpp"

namespace tool {
namespace {

constexpr double half_turn = 3.14159265358979323846;

struct candidate {
  primitive kind;
  double volume;
  std::string description;
  std::vector<point> corners;  ///< Their hull holds the shape.
};

std::string exact_coordinates(const point& p) {
  return exact_text(p.x) + ',' + exact_text(p.y) + ',' + exact_text(p.z);
}

/// More than rounding to `float` can move a point this far from the origin.
double rounding_at(double distance) { return distance * std::numeric_limits<float>::epsilon(); }

candidate described(const collidra::box<point>& shape) {
  const auto turn = collidra::to_affine(collidra::pose<wide_point>{{}, shape.rotation});
  const wide_point center = widened(shape.center), half = widened(shape.half_extents);
  std::vector<point> corners;
  const auto is_exact_with = [&](double margin) {
    corners.clear();
    bool is_exact = true;
    for (int signs = 0; signs < 8; ++signs) {
      const auto side = [&](int axis) {
        return (half[axis] + margin) * ((signs >> axis & 1) * 2 - 1);
      };
      const wide_point at =
          center + turn.x_axis * side(0) + turn.y_axis * side(1) + turn.z_axis * side(2);
      corners.push_back(narrowed(at));
      is_exact = is_exact && widened(corners.back()) == at;
    }
    return is_exact;
  };
  const double rounding = rounding_at(length(center) + length(half));
  if (!is_exact_with(0)) is_exact_with(rounding);
  const bool is_flat = std::min({half.x, half.y, half.z}) <= rounding;
  const auto [x, y, z, w] = shape.rotation;
  return {primitive::box, is_flat ? 0 : 8 * half.x * half.y * half.z,
          "box: center " + exact_coordinates(shape.center) + ", half extents " +
              exact_coordinates(shape.half_extents) + ", rotation " + exact_coordinates({x, y, z}) +
              ',' + exact_text(w),
          corners};
}

/// Two halves of a globe. Its 202 points are within the 255 that some engines allow a hull.
candidate described(const collidra::capsule<point>& shape) {
  constexpr int steps = 5;  // In a quarter turn.
  constexpr double step = half_turn / (2 * steps);
  const wide_point a = widened(shape.a), b = widened(shape.b);
  const double height = length(b - a), r = shape.radius;
  const wide_point up = height > 0 ? (b - a) / height : wide_point{0, 0, 1};
  const wide_point across =
      cross(up, std::fabs(up.y) < 0.8 ? wide_point{0, 1, 0} : wide_point{1, 0, 0});
  const wide_point u = across / length(across), v = cross(up, u);
  // Each of a face's two directions brings it nearer to the centre by the cosine of half a step.
  const double reach =
      (r + (r > 0 ? rounding_at(length(a) + height + 2 * r) : 0)) / std::pow(std::cos(step / 2), 2);
  std::vector<point> corners = {narrowed(a - up * reach), narrowed(b + up * reach)};
  for (int ring = 0; ring < steps; ++ring) {
    const wide_point rise = up * (reach * std::sin(ring * step));
    for (int i = 0; i < 4 * steps; ++i) {
      const wide_point out =
          (u * std::cos(i * step) + v * std::sin(i * step)) * (reach * std::cos(ring * step));
      corners.push_back(narrowed(a + out - rise));
      corners.push_back(narrowed(b + out + rise));
    }
  }
  return {primitive::capsule, half_turn * r * r * (height + 4 * r / 3),
          "capsule: from " + exact_coordinates(shape.a) + " to " + exact_coordinates(shape.b) +
              ", radius " + exact_text(shape.radius),
          corners};
}

candidate described(const collidra::sphere<point>& shape) {
  candidate made = described(collidra::capsule<point>{shape.center, shape.center, shape.radius});
  made.kind = primitive::sphere;
  made.description =
      "sphere: center " + exact_coordinates(shape.center) + ", radius " + exact_text(shape.radius);
  return made;
}

collidra::result<candidate> fit_one(const collidra::mesh_view<point>& mesh, primitive kind) {
  const progress_meter meter{"fitting"};
  const auto finish = [](const auto& shape) -> collidra::result<candidate> {
    if (!shape) return shape.error();
    return described(*shape);
  };
  if (kind == primitive::box) return finish(collidra::fit_box(mesh, {meter}));
  if (kind == primitive::sphere) return finish(collidra::fit_sphere(mesh, {meter}));
  return finish(collidra::fit_capsule(mesh, {meter}));
}

std::string volume_note(const collidra::mesh_view<point>& mesh, double volume) {
  std::string note = "volume " + rounded_text(volume);
  const auto hull = collidra::build_hull(mesh);
  if (!hull) return note;
  const auto mass = collidra::mass_of(*hull, 0);
  if (!mass) return note;
  return note + ", " + rounded_text(volume / mass->volume) + " times that of the convex hull";
}

}  // namespace

collidra::result<fitted_primitive> fit_primitive(const collidra::mesh_view<point>& mesh,
                                                 primitive wanted, notes& report) {
  std::optional<candidate> best;
  for (const primitive kind : {primitive::box, primitive::sphere, primitive::capsule}) {
    if (wanted != kind && wanted != primitive::best) continue;
    auto made = fit_one(mesh, kind);
    if (!made) return made.error();
    // A capsule that is a sphere but for rounding is no better.
    if (!best || made->volume < best->volume * 0.9999) best = std::move(*made);
  }
  auto hull = collidra::build_hull(best->corners);
  if (!hull && hull.error().code == collidra::errc::non_finite) {
    return collidra::error(collidra::errc::not_representable, {},
                           "the shape is too large for float");
  }
  if (!hull) return hull.error();
  if (hull->dimension() < 2) {
    return collidra::error(collidra::errc::too_few_points, {}, "the shape is a ",
                           hull->dimension() == 1 ? "line" : "point",
                           ", and a collider needs 3 points");
  }
  report.push_back(best->description);
  report.push_back(best->volume > 0 ? volume_note(mesh, best->volume)
                                    : "the shape is flat, so it has no volume");
  return fitted_primitive{best->kind, std::move(*hull)};
}

}  // namespace tool
