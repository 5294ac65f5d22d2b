// Asks a scene, and holds its answers against the oracle.
#pragma once

#include <algorithm>
#include <sstream>
#include <string>

#include "../support/catch.hpp"
#include "oracle.hpp"
#include "scene.hpp"

namespace shapes {

using oracle::real;

inline oracle::vec exact(const dvec3& v) { return {v.x, v.y, v.z}; }

inline oracle::body body_of(const any_shape& shape) {
  if (const auto* ball = std::get_if<sphere>(&shape))
    return {exact(ball->center), {}, ball->radius};
  if (const auto* pill = std::get_if<capsule>(&shape)) {
    return oracle::body{exact(pill->a), {}, pill->radius}.swept(exact(pill->b) - exact(pill->a));
  }
  const auto& [center, half, rotation] = std::get<box>(shape);
  const real x = rotation.x, y = rotation.y, z = rotation.z, w = rotation.w;
  const real norm = x * x + y * y + z * z + w * w;
  const oracle::vec u{w * w + x * x - y * y - z * z, 2 * (x * y + w * z), 2 * (x * z - w * y)};
  const oracle::vec v{2 * (x * y - w * z), w * w - x * x + y * y - z * z, 2 * (y * z + w * x)};
  const oracle::vec n{2 * (x * z + w * y), 2 * (y * z - w * x), w * w - x * x - y * y + z * z};
  return {exact(center), {u * (half.x / norm), v * (half.y / norm), n * (half.z / norm)}};
}

/// Every digit, so that a failure can be typed in again.
inline std::string text(std::initializer_list<double> numbers) {
  std::ostringstream out;
  out.precision(17);
  for (const double number : numbers) out << (out.tellp() > 0 ? ", " : "{") << number;
  return out.str() + "} ";
}

inline std::string text(const dvec3& v) { return text({v.x, v.y, v.z}); }

inline std::string text(const any_shape& shape) {
  if (const auto* s = std::get_if<sphere>(&shape))
    return "sphere " + text(s->center) + text({s->radius});
  if (const auto* c = std::get_if<capsule>(&shape)) {
    return "capsule " + text(c->a) + text(c->b) + text({c->radius});
  }
  const auto& [center, half, q] = std::get<box>(shape);
  return "box " + text(center) + text(half) + text({q.x, q.y, q.z, q.w});
}

/// Whether all numbers are small multiples of a power of two, so that touching is exact.
enum class inputs { any, lattice };

class checked_scene {
public:
  checked_scene(mesh surface, precision scalar, inputs kind = inputs::any)
      : mesh_(std::move(surface)), scalar_(scalar), is_lattice_(kind == inputs::lattice) {
    for (dvec3& point : mesh_.points) point = scalar.round(point);
    for (std::uint32_t id = 0; id < mesh_.triangles.size(); ++id) {
      triangles_.push_back(
          {exact(mesh_.corner(id, 0)), exact(mesh_.corner(id, 1)), exact(mesh_.corner(id, 2))});
    }
    scene_ = make_scene(mesh_, scalar);
  }

  const mesh& surface() const { return mesh_; }
  const std::vector<oracle::triangle>& triangles() const { return triangles_; }
  precision scalar() const { return scalar_; }

  std::optional<found> closest_point(const dvec3& point, const options& given = {}) const {
    const trial now{*this, sphere{point, 0}, {}};
    const auto hit = scene_->closest_point(point, given);
    const real limit = hit ? hit->distance : given.max_distance;
    for (const std::uint32_t id : kept(given)) {
      const real distance = clearance(now.shape, triangles_[id], limit);
      now.at_most(limit * (1 - scalar_.epsilon()) - distance, now.working_error(id), "is nearer",
                  id);
    }
    if (!hit) return hit;

    const std::uint32_t id = hit->triangle;
    const real distance = clearance(now.shape, triangles_[id]);
    const real allowed = now.working_error(id) + scalar_.epsilon() * distance;
    now.require(given.filter(id), "was filtered out", id);
    now.at_most(distance - given.max_distance, allowed, "is beyond max_distance", id);
    now.at_most(std::abs(hit->distance - distance), allowed, "has another distance", id);
    now.require_point(*hit, {now.shape.center, {}, distance}, 0);
    return hit;
  }

  /// For closed meshes. Returns whether the point is inside.
  bool inside(const dvec3& point, const options& given = {}) const {
    const trial now{*this, sphere{point, 0}, {}};
    const bool is_inside = scene_->is_inside(point, given);
    const auto nearest = scene_->closest_point(point, given);
    const auto distance = scene_->signed_distance(point, given);
    std::vector<oracle::triangle> surface;
    bool is_on_surface = false;
    for (const std::uint32_t id : kept(given)) {
      const real error = now.working_error(id);
      is_on_surface = is_on_surface || clearance(now.shape, triangles_[id], error) <= error;
      surface.push_back(triangles_[id]);
    }
    const bool expected = is_on_surface || winding_number(now.shape.center, surface) != 0;
    now.require(is_inside == expected || (is_on_surface && !is_lattice_), "is_inside is wrong", 0);
    now.require(distance.has_value() == nearest.has_value() &&
                    (!nearest || *distance == (is_inside ? -1 : 1) * nearest->distance),
                "signed_distance disagrees", 0);
    return is_inside;
  }

  std::vector<found> contacts(const any_shape& shape, const options& given = {}) const {
    const trial now{*this, shape, {}};
    auto all = scene_->contacts(shape, given);
    auto next = all.begin();
    for (const std::uint32_t id : kept(given)) {
      const real error = now.working_error(id);
      if (next != all.end() && next->triangle == id) {
        now.require_contact(*next++);
      } else {
        const real gap = clearance(now.shape, triangles_[id], error);
        now.at_most(-gap, error, "overlaps but was missed", id);
        now.require(!is_lattice_ || gap > error, "touches exactly but was missed", id);
      }
    }
    if (next != all.end()) now.require(false, "is repeated or was filtered out", next->triangle);
    return all;
  }

  /// The time is pinned from both sides: the path up to it enters nothing, and it ends in a touch.
  std::optional<found> sweep(const any_shape& shape, const dvec3& motion,
                             const options& given = {}) const {
    const trial now{*this, shape, motion};
    const auto hit = scene_->sweep(shape, motion, given);
    const oracle::body path = now.shape.swept(exact(motion) * (hit ? hit->t : 1));
    const real depth = hit ? hit->depth : 0;
    for (const std::uint32_t id : kept(given)) {
      if (facing(id, motion, given) <= 0) continue;
      now.at_most(-clearance(path, triangles_[id], 0) - depth, now.resting_error(id),
                  "is entered earlier or deeper", id);
    }
    if (!hit) return hit;

    const std::uint32_t id = hit->triangle;
    now.require(given.filter(id) && facing(id, motion, given) >= 0, "should be passed", id);
    if (hit->started_inside) {
      now.require(hit->t == 0 && depth > 0, "starts inside, but later or with no depth", id);
      now.require_contact(*hit);
    } else {
      now.require_impact(*hit);
    }
    return hit;
  }

private:
  /// One query, with its tolerances and what to say if it fails.
  struct trial {
    const checked_scene& owner;
    any_shape given;
    dvec3 motion;
    oracle::body shape = body_of(given);

    real reach(std::uint32_t id) const {
      const auto& [a, b, c] = owner.triangles_[id];
      return (std::max)({length(a), length(b), length(c), shape.reach() + length(motion)});
    }

    /// Narrow phases run in double, and take 2^-44 of a coordinate for noise; coordinates measured
    /// from the shape are up to twice the reach. Rounding also tilts a thin triangle's plane by an
    /// epsilon of its length over its width, which can cost no more than that width.
    real working_error(std::uint32_t id) const {
      const auto& [a, b, c] = owner.triangles_[id];
      const real longest = (std::max)({length(b - a), length(c - b), length(a - c)});
      const real width = longest > 0 ? length(cross(b - a, c - a)) / longest : 0;
      const real tilt = width > 0 ? 4 * 0x1p-52 * longest * longest / width : 0;
      return 0x1p-43 * reach(id) + (std::min)(width, tilt);
    }

    /// A reported unit normal, time or point is then rounded, which moves a plane or a shape by up
    /// to half an epsilon of twice the reach.
    real reported_error(std::uint32_t id) const {
      return working_error(id) + owner.scalar_.epsilon() * reach(id);
    }

    /// A sweep may take a shape this deep to be resting, since the host rounds where it puts it.
    real resting_error(std::uint32_t id) const {
      return reported_error(id) + 4 * owner.scalar_.epsilon() * (shape.reach() + length(motion));
    }

    void require(bool holds, const std::string& fault, std::uint32_t id) const {
      if (holds) return;
      const mesh& surface = owner.mesh_;
      FAIL_CHECK("triangle " << id << " " << fault << " in " << owner.scalar_.name() << "\n"
                             << text(surface.corner(id, 0)) << text(surface.corner(id, 1))
                             << text(surface.corner(id, 2)) << "\n"
                             << text(given) << "moving " << text(motion));
    }

    void at_most(real error, real allowed, const char* fault, std::uint32_t id) const {
      if (error <= allowed) return;
      require(false, fault + (", by and allowed " + text({double(error), double(allowed)})), id);
    }

    void require_point(const found& hit, const oracle::body& within, real slack) const {
      const std::uint32_t id = hit.triangle;
      const oracle::vec point = exact(hit.point);
      const real allowed = working_error(id) + owner.scalar_.epsilon() * length(point);
      at_most(clearance({point}, owner.triangles_[id]), allowed, "does not hold the point", id);
      at_most(clearance(within, {point, point, point}), allowed + slack,
              "has its point outside the shape", id);
    }

    /// Moving by `depth * normal` must leave the shape just touching.
    void require_normal(const found& hit, const oracle::body& placed, real allowed) const {
      const std::uint32_t id = hit.triangle;
      const oracle::vec normal = exact(hit.normal);
      at_most(std::abs(length(normal) - 1), 4 * owner.scalar_.epsilon(), "has no unit normal", id);
      const real gap = gap_along(normal * (1 / length(normal)), placed, owner.triangles_[id]);
      at_most(std::abs(gap + hit.depth), allowed, "is not left along the normal", id);
    }

    void require_contact(const found& hit) const {
      const std::uint32_t id = hit.triangle;
      require(hit.depth >= 0, "has a negative depth", id);
      at_most(std::abs(hit.depth + clearance(shape, owner.triangles_[id])),
              working_error(id) + owner.scalar_.epsilon() * hit.depth, "has another depth", id);
      require_normal(hit, shape, 2 * reported_error(id));
      require_point(hit, shape, 0);
    }

    void require_impact(const found& hit) const {
      const std::uint32_t id = hit.triangle;
      const oracle::body arrived = shape.moved(exact(motion) * hit.t);
      require(hit.t >= 0 && hit.t <= 1 && hit.depth == 0, "has a time or depth out of range", id);
      at_most(clearance(arrived, owner.triangles_[id]), resting_error(id), "is not reached", id);
      require_normal(hit, arrived, resting_error(id) + reported_error(id));
      require_point(hit, arrived, resting_error(id));
      // On a lattice, a motion that is not along a surface is far from being so.
      const double slope = dot(hit.normal, motion) / length(motion);
      at_most(slope, owner.is_lattice_ ? -1e-5 : owner.scalar_.epsilon(), "is not moved into", id);
    }
  };

  std::vector<std::uint32_t> kept(const options& given) const {
    std::vector<std::uint32_t> ids;
    for (std::uint32_t id = 0; id < triangles_.size(); ++id) {
      if (given.filter(id)) ids.push_back(id);
    }
    return ids;
  }

  /// 1 if the triangle stops this motion, -1 if it lets it pass, and 0 if rounding decides.
  int facing(std::uint32_t id, const dvec3& motion, const options& given) const {
    if (given.faces == collidra::face_sides::both) return 1;
    const auto& [a, b, c] = triangles_[id];
    const real from_behind = dot(exact(motion), cross(b - a, c - a));
    const real error = 16 * 0x1p-52 * length(motion) * length(b - a) * length(c - a);
    if (std::abs(from_behind) <= error) return is_lattice_ ? 1 : 0;
    return (from_behind > 0) == (given.faces == collidra::face_sides::back) ? 1 : -1;
  }

  mesh mesh_;
  precision scalar_;
  bool is_lattice_;
  std::vector<oracle::triangle> triangles_;
  std::unique_ptr<scene> scene_;
};

}  // namespace shapes
