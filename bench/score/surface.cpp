#include "surface.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <stdexcept>

namespace bench::score {
namespace {

double squared_distance_to_triangle(const dvec3& p, const triangle& t) {
  const dvec3 normal = area_vector(t);
  double least = infinity;
  for (std::size_t i = 0; i < 3; ++i) {
    const dvec3 &from = t[i], &to = t[(i + 1) % 3];
    if (dot(cross(to - from, p - from), normal) > 0) continue;
    least = std::min(least, squared_distance_to_segment(p, from, to));
  }
  if (least < infinity) return least;
  const double height = dot(p - t[0], normal);
  return height * height / dot(normal, normal);
}

/// Van Oosterom and Strackee, "The Solid Angle of a Plane Triangle", 1983.
double solid_angle_from(const dvec3& p, const triangle& t) {
  const dvec3 a = t[0] - p, b = t[1] - p, c = t[2] - p;
  const double la = length(a), lb = length(b), lc = length(c);
  return 2 * std::atan2(dot(a, cross(b, c)),
                        la * lb * lc + dot(a, b) * lc + dot(b, c) * la + dot(c, a) * lb);
}

}  // namespace

double squared_distance_to_segment(const dvec3& p, const dvec3& from, const dvec3& to) {
  const dvec3 along = to - from;
  const double reach = dot(p - from, along), full = dot(along, along);
  const dvec3 gap = reach <= 0      ? p - from
                    : reach >= full ? p - to
                                    : p - from - along * (reach / full);
  return dot(gap, gap);
}

void bounds::add(const dvec3& p) {
  lo = {std::min(lo.x, p.x), std::min(lo.y, p.y), std::min(lo.z, p.z)};
  hi = {std::max(hi.x, p.x), std::max(hi.y, p.y), std::max(hi.z, p.z)};
}

double bounds::squared_distance(const dvec3& p) const {
  const dvec3 gap =
      p - dvec3{std::min(std::max(p.x, lo.x), hi.x), std::min(std::max(p.y, lo.y), hi.y),
                std::min(std::max(p.z, lo.z), hi.z)};
  return dot(gap, gap);
}

surface::surface(std::vector<triangle> triangles) : triangles_(std::move(triangles)) {
  if (triangles_.empty()) throw std::runtime_error("there are no triangles to score");
  add_node(0, triangles_.size());
}

std::size_t surface::add_node(std::size_t begin, std::size_t end) {
  const std::size_t at = nodes_.size();
  nodes_.emplace_back();
  node made;
  made.begin = begin;
  made.end = end;
  bounds centers;
  for (std::size_t i = begin; i < end; ++i) {
    const triangle& t = triangles_[i];
    for (const dvec3& corner : t) made.box.add(corner);
    centers.add(t[0] + t[1] + t[2]);
  }

  const auto add_edge = [](std::vector<edge>& list, const dvec3& a, const dvec3& b) {
    list.push_back({a.x, a.y, a.z, b.x, b.y, b.z});
  };
  std::vector<edge> edges;
  if (end - begin <= 4) {
    for (std::size_t i = begin; i < end; ++i) {
      const triangle& t = triangles_[i];
      for (std::size_t k = 0; k < 3; ++k) add_edge(edges, t[k], t[(k + 1) % 3]);
    }
  } else {
    const dvec3 size = centers.hi - centers.lo;
    const int axis = size.x >= std::max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
    const std::size_t middle = (begin + end) / 2;
    triangle* const all = triangles_.data();
    std::nth_element(all + begin, all + middle, all + end,
                     [axis](const triangle& a, const triangle& b) {
                       return (a[0] + a[1] + a[2])[axis] < (b[0] + b[1] + b[2])[axis];
                     });
    add_node(begin, middle);
    made.second_child = add_node(middle, end);
    edges = nodes_[at + 1].boundary;
    const std::vector<edge>& more = nodes_[made.second_child].boundary;
    edges.insert(edges.end(), more.begin(), more.end());
  }

  std::vector<edge> reversed = edges;
  for (edge& e : reversed) e = {e[3], e[4], e[5], e[0], e[1], e[2]};
  std::sort(edges.begin(), edges.end());
  std::sort(reversed.begin(), reversed.end());
  std::set_difference(edges.begin(), edges.end(), reversed.begin(), reversed.end(),
                      std::back_inserter(made.boundary));
  nodes_[at] = std::move(made);
  return at;
}

double surface::distance(const dvec3& p) {
  double least_squared = squared_distance_to_triangle(p, triangles_[last_nearest_]);
  find_nearest(0, p, least_squared);
  return std::sqrt(least_squared);
}

void surface::find_nearest(std::size_t at, const dvec3& p, double& least_squared) {
  const node& here = nodes_[at];
  if (here.second_child == 0) {
    for (std::size_t i = here.begin; i < here.end; ++i) {
      const double squared = squared_distance_to_triangle(p, triangles_[i]);
      if (squared >= least_squared) continue;
      least_squared = squared;
      last_nearest_ = i;
    }
    return;
  }
  std::pair first{nodes_[at + 1].box.squared_distance(p), at + 1};
  std::pair second{nodes_[here.second_child].box.squared_distance(p), here.second_child};
  if (second.first < first.first) std::swap(first, second);
  if (first.first < least_squared) find_nearest(first.second, p, least_squared);
  if (second.first < least_squared) find_nearest(second.second, p, least_squared);
}

double surface::winding_number(const dvec3& p) const {
  return solid_angle_of(0, p) / (4 * std::acos(-1.0));
}

double surface::solid_angle_of(std::size_t at, const dvec3& p) const {
  const node& here = nodes_[at];
  double sum = 0;
  if (here.box.squared_distance(p) > 0 && here.boundary.size() < here.end - here.begin) {
    // From outside the box, any surface in it with the same boundary has the same solid angle.
    const dvec3 apex = (here.box.lo + here.box.hi) / 2;
    for (const edge& e : here.boundary) {
      sum += solid_angle_from(p, {apex, dvec3{e[0], e[1], e[2]}, dvec3{e[3], e[4], e[5]}});
    }
  } else if (here.second_child == 0) {
    for (std::size_t i = here.begin; i < here.end; ++i) sum += solid_angle_from(p, triangles_[i]);
  } else {
    sum = solid_angle_of(at + 1, p) + solid_angle_of(here.second_child, p);
  }
  return sum;
}

}  // namespace bench::score
