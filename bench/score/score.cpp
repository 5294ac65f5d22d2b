#include "score.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "piece.hpp"

namespace bench::score {
namespace {

constexpr double sample_count = 200000;
constexpr std::size_t search_count = 400;

/// A point of a piece is on the outer surface if this step along its normal ends in no piece.
constexpr double outward_step = 1e-5;

/// Closes the cracks that rounding to their grids opens between two pieces, each by under 2^-20.
constexpr double crack_width = 2e-6;

/// The point (1 - u - v) a + u b + v c of a triangle, and what was measured there.
struct sample {
  const triangle* on;
  double u, v;
  double area = 0;     ///< That it stands for.
  double spacing = 0;  ///< To the next samples, as a share of the triangle.
  double value = 0;

  dvec3 position() const { return (*on)[0] * (1 - u - v) + (*on)[1] * u + (*on)[2] * v; }
};

/// Evenly by area, and also along the edges, where the largest distances often are.
std::vector<sample> spread_samples(const std::vector<triangle>& triangles) {
  double total_area = 0, total_length = 0;
  const auto perimeter = [](const triangle& t) {
    return length(t[1] - t[0]) + length(t[2] - t[1]) + length(t[0] - t[2]);
  };
  for (const triangle& t : triangles) {
    total_area += length(area_vector(t));
    total_length += perimeter(t);
  }
  const auto share_of = [](double count, double part, double whole) {
    return part > 0 ? static_cast<int>(std::ceil(count * part / whole)) : 1;
  };

  std::vector<sample> samples;
  double u = 0, v = 0;
  for (const triangle& t : triangles) {
    const double area = length(area_vector(t));
    const int inside = share_of(sample_count, area, total_area);
    const double spacing = 0.5 / std::sqrt(inside);
    for (int i = 0; i < inside; ++i) {
      // Roberts's R2 sequence, with the square folded onto the triangle.
      u = std::fmod(u + 0.7548776662466927, 1);
      v = std::fmod(v + 0.5698402909980532, 1);
      const bool folds = u + v > 1;
      samples.push_back({&t, folds ? 1 - u : u, folds ? 1 - v : v, area / inside, spacing});
    }
    const int along = share_of(sample_count / 12, perimeter(t), total_length);
    for (int i = 0; i < along; ++i) {
      const double s = static_cast<double>(i) / along;
      samples.push_back({&t, s, 0, 0, spacing});
      samples.push_back({&t, 1 - s, s, 0, spacing});
      samples.push_back({&t, 0, 1 - s, 0, spacing});
    }
  }
  return samples;
}

/// The distance at a sample. It may skip work whose answer cannot be over the second argument.
using field = std::function<double(const sample&, double)>;

/// A pattern search within one triangle. Its directions turn, so that it can follow a ridge.
double search_from(sample best, const field& value_at) {
  double step = best.spacing, angle = 0;
  for (int tries = 0; tries < 120; ++tries) {
    angle += 2.399963229728653;  // The golden angle.
    sample next = best;
    next.u = std::max(best.u + step * std::cos(angle), 0.0);
    next.v = std::max(best.v + step * std::sin(angle), 0.0);
    const double sum = std::max(next.u + next.v, 1.0);
    next.u /= sum;
    next.v /= sum;
    next.value = value_at(next, best.value);
    const bool gains = next.value > best.value;
    if (gains) best = next;
    step *= gains ? 1.3 : 0.9;
  }
  return best.value;
}

void sort_largest_first(std::vector<sample>& samples) {
  std::sort(samples.begin(), samples.end(),
            [](const sample& a, const sample& b) { return a.value > b.value; });
}

/// Searches from the best of `sorted`, but from few on each triangle, so as to reach many peaks.
double search_largest(const std::vector<sample>& sorted, const std::vector<triangle>& triangles,
                      const field& value_at) {
  std::vector<int> searches_on(triangles.size());
  std::size_t searches = 0;
  double largest = 0;
  for (const sample& start : sorted) {
    if (searches == search_count || start.value <= largest / 2) break;
    if (++searches_on[static_cast<std::size_t>(start.on - triangles.data())] > 3) continue;
    ++searches;
    largest = std::max(largest, search_from(start, value_at));
  }
  return largest;
}

/// Stops early at a distance over `enough`.
double largest_on(const std::vector<triangle>& triangles,
                  const std::function<double(const dvec3&)>& distance, double enough = infinity) {
  std::vector<sample> samples = spread_samples(triangles);
  for (sample& s : samples) {
    s.value = distance(s.position());
    if (s.value > enough) return s.value;
  }
  sort_largest_first(samples);
  return search_largest(samples, triangles,
                        [&](const sample& s, double /*floor*/) { return distance(s.position()); });
}

bool is_in_any(const std::vector<piece>& hulls, const dvec3& p, double margin) {
  return std::any_of(hulls.begin(), hulls.end(),
                     [&](const piece& hull) { return hull.contains(p, margin); });
}

void measure_excess(surface& source, const std::vector<piece>& hulls,
                    const std::vector<triangle>& faces, of_pieces& scores) {
  const double size = source.diagonal();
  const auto is_outer = [&](const sample& s) {
    const dvec3 normal = area_vector(*s.on);
    const dvec3 beyond = s.position() + normal * (outward_step * size / length(normal));
    return !is_in_any(hulls, beyond, crack_width * size);
  };
  const auto is_in_air = [&](const sample& s) {
    return std::abs(source.winding_number(s.position())) < 0.5;
  };

  std::vector<sample> outer;
  double area = 0;
  for (sample& s : spread_samples(faces)) {
    if (!is_outer(s)) continue;
    s.value = source.distance(s.position());
    area += s.area;
    outer.push_back(s);
  }
  sort_largest_first(outer);

  // Winding numbers are slow, and only the farthest hundredth of the area needs them.
  std::vector<sample> farthest;
  double area_left = area / 100;
  for (const sample& s : outer) {
    if (s.value < crack_width * size) break;
    if (!is_in_air(s)) continue;
    farthest.push_back(s);
    area_left -= s.area;
    if (area_left > 0) continue;
    scores.excess_p99 = s.value / size;
    break;
  }
  const auto depth = [&](const sample& s, double floor) {
    const double distance = source.distance(s.position());
    return distance > floor && is_outer(s) && is_in_air(s) ? distance : 0;
  };
  scores.excess = search_largest(farthest, faces, depth) / size;
}

double one_sided_distance(const surface& from, surface& to, double enough = infinity) {
  return largest_on(
      from.triangles(), [&](const dvec3& p) { return to.distance(p); }, enough);
}

surface surface_of(const scene& mesh) {
  std::vector<triangle> triangles;
  for (const auto& [a, b, c] : mesh.triangles) {
    const triangle t{wide(mesh.points.at(a)), wide(mesh.points.at(b)), wide(mesh.points.at(c))};
    if (!std::isfinite(length(t[0] + t[1] + t[2])))
      throw std::runtime_error("a corner is not finite");
    triangles.push_back(t);
  }
  return surface(std::move(triangles));
}

}  // namespace

double diagonal(const scene& source) {
  bounds box;
  for (const auto& corners : source.triangles) {
    for (const std::uint32_t corner : corners) box.add(wide(source.points[corner]));
  }
  return length(box.hi - box.lo);
}

of_pieces measure_pieces(const scene& source, const pieces& result) {
  surface original = surface_of(source);
  const double size = original.diagonal();
  of_pieces scores;
  scores.count = result.size();
  scores.least_thickness = infinity;
  std::vector<piece> hulls;
  std::vector<triangle> faces;
  for (const std::vector<point>& points : result) {
    const piece& hull = hulls.emplace_back(points);
    faces.insert(faces.end(), hull.faces().begin(), hull.faces().end());
    scores.most_points = std::max(scores.most_points, points.size());
    scores.least_thickness = std::min(scores.least_thickness, hull.thickness() / size);
  }

  surface all_faces(faces);
  scores.missing = largest_on(original.triangles(), [&](const dvec3& p) {
    return is_in_any(hulls, p, 0) ? 0 : all_faces.distance(p) / size;
  });
  measure_excess(original, hulls, faces, scores);
  scores.error = std::max(scores.excess, scores.missing);
  return scores;
}

of_mesh measure_mesh(const scene& source, const scene& result) {
  surface original = surface_of(source), simplified = surface_of(result);
  const double size = original.diagonal();
  of_mesh scores;
  scores.from_source = one_sided_distance(original, simplified) / size;
  scores.to_source = one_sided_distance(simplified, original) / size;
  scores.hausdorff = std::max(scores.from_source, scores.to_source);
  scores.triangles = result.triangles.size();
  scores.is_closed = simplified.is_closed();
  scores.is_source_closed = original.is_closed();
  return scores;
}

bool is_within(const scene& source, const scene& result, double bound) {
  if (result.triangles.empty()) return false;
  surface original = surface_of(source), simplified = surface_of(result);
  const double limit = bound * original.diagonal();
  return one_sided_distance(original, simplified, limit) <= limit &&
         one_sided_distance(simplified, original, limit) <= limit;
}

}  // namespace bench::score
