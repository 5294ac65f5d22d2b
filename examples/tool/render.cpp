#include "render.hpp"

#include <collidra/core/owned_mesh.hpp>
#include <collidra/query/raycast_batch.hpp>
#include <collidra/spatial/bvh.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <string>

#include "progress.hpp"

namespace tool {
namespace {

constexpr color background = 0xF4F5F7, back_face_red = 0xE0201C;
constexpr std::size_t samples_per_pixel = 16;

// The mesh is scaled to reach 1 from the origin, and these lengths are in that unit.
constexpr float shadow_bias = 1e-4F;  // Far above the rounding of a hit, and below a pixel.
constexpr float sky_reach = 0.3F;
constexpr float overlay_reach = 0.08F;  // How far behind the model a collider still shows.

/// Linear RGB, so that it can be added and averaged.
using light = point;

light light_of(color shown) {
  const auto channel = [&](int shift) {
    const float level = static_cast<float>(shown >> shift & 0xFF) / 255;
    return level * level;
  };
  return {channel(16), channel(8), channel(0)};
}

std::uint8_t level_of(float energy) {
  return static_cast<std::uint8_t>(std::lround(255 * std::sqrt(std::min(energy, 1.0F))));
}

/// A right-handed orthonormal basis.
struct basis {
  point right, up, out;

  point to_world(const point& v) const { return right * v.x + up * v.y + out * v.z; }
  point to_local(const point& v) const { return {dot(v, right), dot(v, up), dot(v, out)}; }
};

/// `up` is an axis. Seen from straight above, y-up models have x to the right as z-up ones do.
basis basis_around(const point& out, const point& up) {
  point right = cross(up, out);
  if (length(right) < 1e-6F) right = up.x == 0 ? point{1, 0, 0} : point{0, 1, 0};
  right = right / length(right);
  return {right, cross(out, right), out};
}

bool append_mesh(collidra::owned_mesh<point>& all, const collidra::mesh_view<point>& mesh) {
  const auto first = static_cast<std::uint32_t>(all.points.size());
  for (std::size_t number = 0; number < mesh.point_count(); ++number) {
    if (!all.points.push_back(mesh.point(number))) return false;
  }
  for (std::size_t id = 0; id < mesh.triangle_count(); ++id) {
    const auto [a, b, c] = mesh.triangle(id);
    if (!all.triangles.push_back({first + a, first + b, first + c})) return false;
  }
  return true;
}

/// A copy of both whose triangles lie within 1 of the origin, so that no model is too large, tiny
/// or far away.
collidra::result<collidra::owned_mesh<point>> unit_copy(const collidra::mesh_view<point>& mesh,
                                                        const overlay* over) {
  auto copy = collidra::copy_mesh(mesh);
  if (!copy) return copy;
  if (over != nullptr && !append_mesh(*copy, over->collider.mesh())) {
    return collidra::error(collidra::errc::out_of_memory, {}, "out of memory");
  }
  const collidra::aabb<point> bounds = *bounds_of(copy->mesh());
  const wide_point half = (widened(bounds.hi) - widened(bounds.lo)) / 2.0;
  const double reach = length(half) > 0 ? length(half) : 1;
  for (point& p : copy->points) {
    wide_point moved = (widened(p) - widened(bounds.lo) - half) / reach;
    // Only a point that no triangle uses can lie outside.
    for (int axis = 0; axis < 3; ++axis) moved[axis] = std::clamp(moved[axis], -1.0, 1.0);
    p = narrowed(moved);
  }
  return copy;
}

class camera {
public:
  camera(const collidra::mesh_view<point>& mesh, const picture_options& options)
      : axes_(basis_around(narrowed(options.from / length(options.from)), narrowed(options.up))) {
    point lo{2, 2, 2}, hi = lo * -1.0F;
    for (std::size_t id = 0; id < mesh.triangle_count(); ++id) {
      for (const std::uint32_t number : mesh.triangle(id)) {
        const point p = axes_.to_local(mesh.point(number));
        lo = {std::min(lo.x, p.x), std::min(lo.y, p.y), 2};
        hi = {std::max(hi.x, p.x), std::max(hi.y, p.y), 2};
      }
    }
    const auto width = static_cast<float>(options.width);
    const auto height = static_cast<float>(options.height);
    constexpr float filled_share = 0.9F;
    pixel_ = std::max((hi.x - lo.x) / width, (hi.y - lo.y) / height) / filled_share;
    top_left_ = (lo + hi + point{-width, height, 0} * pixel_) / 2.0F;
  }

  const basis& axes() const { return axes_; }
  float pixel_size() const { return pixel_; }

  /// The samples form a lattice in which no two share a row or a column.
  collidra::ray<point> ray_through(std::size_t x, std::size_t y, std::size_t sample) const {
    const auto offset = [&](std::size_t whole, std::size_t step) {
      const auto within = static_cast<float>(sample * step % samples_per_pixel) + 0.5F;
      return (static_cast<float>(whole) + within / samples_per_pixel) * pixel_;
    };
    return {axes_.to_world(top_left_ + point{offset(x, 1), -offset(y, 7), 0}), axes_.out * -1.0F};
  }

private:
  basis axes_;
  point top_left_{};
  float pixel_ = 0;
};

/// Points spread evenly over a disc (Vogel's spiral), projected onto the hemisphere:
/// cosine-weighted.
std::array<point, samples_per_pixel> dome_directions(float radius) {
  std::array<point, samples_per_pixel> directions{};
  for (std::size_t i = 0; i < samples_per_pixel; ++i) {
    const auto turn = static_cast<float>(i);
    const float r = radius * std::sqrt((turn + 0.5F) / samples_per_pixel), angle = 2.39996F * turn;
    directions[i] = {r * std::cos(angle), r * std::sin(angle), std::sqrt(1 - r * r)};
  }
  return directions;
}

/// Lights by a sun over the camera's left shoulder and by the sky. Every pixel samples both in the
/// same directions, so the picture has no noise and compresses well.
class painter {
public:
  painter(const collidra::bvh<point>& tree, const collidra::bvh<point>& overlay_tree,
          const overlay* over, const std::vector<color>& colors, const picture_options& options,
          const camera& eye)
      : tree_(tree),
        overlay_tree_(overlay_tree),
        over_(over),
        colors_(colors),
        options_(options),
        camera_(eye) {
    const point sun = camera_.axes().to_world({-0.62F, 0.62F, 0.48F});
    const basis toward_sun = basis_around(sun / length(sun), narrowed(options.up));
    for (point& direction : sun_) direction = toward_sun.to_world(direction);
  }

  void paint_row(std::size_t y, byte_list& rgb) const {
    ray_list from_eye, to_lights;
    for (std::size_t i = 0; i < options_.width * samples_per_pixel; ++i) {
      from_eye.push_back(camera_.ray_through(i / samples_per_pixel, y, i % samples_per_pixel));
    }
    const hit_list seen = cast(tree_, from_eye);
    const hit_list covers =
        over_ != nullptr ? cast(overlay_tree_, from_eye) : hit_list(seen.size());
    for (std::size_t i = 0; i < seen.size(); ++i) {
      if (seen[i]) add_light_rays(*seen[i], i % samples_per_pixel, to_lights);
    }
    const hit_list blockers = cast(tree_, to_lights);

    light sum{};
    for (std::size_t i = 0, next = 0; i < seen.size(); ++i) {
      const light plain =
          seen[i] ? shade(*seen[i], blockers[next], blockers[next + 1]) : light_of(background);
      sum = sum + (covers[i] ? tinted(plain, *covers[i], seen[i]) : plain);
      if (seen[i]) next += 2;
      if ((i + 1) % samples_per_pixel != 0) continue;
      for (int channel = 0; channel < 3; ++channel) {
        rgb.push_back(level_of(sum[channel] / samples_per_pixel));
      }
      sum = {};
    }
  }

private:
  using hit = collidra::ray_hit<point>;
  using ray_list = std::vector<collidra::ray<point>>;
  using hit_list = std::vector<std::optional<hit>>;

  hit_list cast(const collidra::bvh<point>& tree, const ray_list& rays) const {
    collidra::query_options<> sides;
    if (options_.backs == back_faces::hidden) sides.faces = collidra::face_sides::front;
    hit_list hits(rays.size());
    collidra::raycast_batch(tree, rays, hits, sides);
    return hits;
  }

  /// The ray to the sun runs backward, so that a hidden face casts no shadow.
  void add_light_rays(const hit& at, std::size_t sample, ray_list& rays) const {
    const point start = at.point + at.normal * shadow_bias;
    rays.push_back({start + sun_[sample] * 2.0F, sun_[sample] * -1.0F, 2});
    rays.push_back(
        {start, basis_around(at.normal, narrowed(options_.up)).to_world(sky_[sample]), sky_reach});
  }

  light shade(const hit& at, const std::optional<hit>& before_sun,
              const std::optional<hit>& before_sky) const {
    const float sun = before_sun ? 0 : std::max(dot(at.normal, sun_[0]), 0.0F);
    const float openness = before_sky ? before_sky->t / sky_reach : 1;
    const float sky = 0.4F + 0.14F * dot(at.normal, camera_.axes().to_world({-0.3F, 0.6F, 0.7F}));
    const bool is_marked = !at.front_face && options_.backs == back_faces::red;
    return light_of(is_marked ? back_face_red : colors_[at.triangle]) *
           (0.58F * sun + sky * (0.2F + 0.8F * openness));
  }

  bool is_on_crease(const hit& at) const {
    const auto mesh = overlay_tree_.mesh();
    const collidra::triangle_indices numbers = mesh.triangle(at.triangle);
    for (std::size_t side = 0; side < 3; ++side) {
      const point from = mesh.point(numbers[side]);
      const point across = cross(mesh.point(numbers[(side + 1) % 3]) - from, camera_.axes().out);
      const bool is_near =
          std::fabs(dot(at.point - from, across)) < 0.5F * camera_.pixel_size() * length(across);
      if (is_near && over_->creases[at.triangle][side]) return true;
    }
    return false;
  }

  /// A collider is strong where it stands before the model, and pale where it lies just beneath.
  light tinted(const light& beneath, const hit& at, const std::optional<hit>& solid) const {
    const float depth = solid ? at.t - solid->t : -1;
    if (depth > overlay_reach) return beneath;
    const light own =
        light_of(colors_[tree_.mesh().triangle_count() + at.triangle]) *
        (is_on_crease(at) ? 0.05F : 0.45F + 0.5F * std::max(dot(at.normal, sun_[0]), 0.0F));
    const float share = depth > shadow_bias ? 0.4F : 0.7F;
    return beneath * (1 - share) + own * share;
  }

  const collidra::bvh<point>& tree_;
  const collidra::bvh<point>& overlay_tree_;
  const overlay* over_;
  const std::vector<color>& colors_;
  const picture_options& options_;
  camera camera_;
  std::array<point, samples_per_pixel> sun_ = dome_directions(0.04F), sky_ = dome_directions(1);
};

}  // namespace

collidra::result<image> render(const collidra::mesh_view<point>& mesh,
                               const std::vector<color>& colors, const picture_options& options,
                               const overlay* over) {
  if (mesh.triangle_count() == 0) {
    return collidra::error(collidra::errc::no_triangles, {}, "there are no triangles to draw");
  }
  show_progress("indexing");
  const auto scaled = unit_copy(mesh, over);
  if (!scaled) return scaled.error();
  const auto tree_of = [&](std::size_t first, std::size_t end) {
    return collidra::build_bvh(collidra::view_mesh(scaled->points.data(), scaled->points.size(),
                                                   sizeof(point), scaled->triangles.data() + first,
                                                   end - first));
  };
  const auto tree = tree_of(0, mesh.triangle_count());
  if (!tree) return tree.error();
  const auto overlay_tree = tree_of(mesh.triangle_count(), scaled->triangles.size());
  if (!overlay_tree) return overlay_tree.error();

  const painter artist(*tree, *overlay_tree, over, colors, options,
                       camera(scaled->mesh(), options));
  image picture{options.width, options.height, {}};
  for (std::size_t y = 0; y < options.height; ++y) {
    show_progress("drawing " + std::to_string(100 * y / options.height) + '%');
    artist.paint_row(y, picture.rgb);
  }
  return picture;
}

}  // namespace tool
