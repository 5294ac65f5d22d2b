#include "survey.hpp"

#include <collidra/format/edit_model.hpp>
#include <collidra/geometry/clean.hpp>
#include <collidra/solid/build_hull.hpp>
#include <collidra/solid/mass_of.hpp>
#include <collidra/solid/mass_of_shell.hpp>
#include <collidra/solid/mass_of_solid.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <string_view>
#include <vector>

#include "text.hpp"

namespace tool {
namespace {

using weight = collidra::result<collidra::mass_properties<wide_point>>;

/// A copy in `double`.
struct wide_mesh {
  std::vector<wide_point> points;
  std::vector<collidra::triangle_indices> triangles;
  double area = 0;

  explicit wide_mesh(const collidra::mesh_view<point>& mesh)
      : points(mesh.point_count()), triangles(mesh.triangle_count()) {
    for (std::size_t number = 0; number < points.size(); ++number) {
      points[number] = widened(mesh.point(number));
    }
    for (std::size_t id = 0; id < triangles.size(); ++id) {
      const auto [a, b, c] = triangles[id] = mesh.triangle(id);
      area += length(cross(points[b] - points[a], points[c] - points[a])) / 2;
    }
  }

  collidra::mesh_view<wide_point> view() const { return collidra::view_mesh(points, triangles); }
};

weight weigh_hull(const std::vector<wide_point>& points, double density) {
  const auto hull = collidra::build_hull(points);
  if (!hull) return hull.error();
  return collidra::mass_of(*hull, density);
}

bool says_open(const weight& solid) {
  using collidra::errc;
  if (solid) return false;
  const errc code = solid.error().code;
  return code == errc::no_triangles || code == errc::open_mesh ||
         code == errc::inconsistent_winding;
}

/// Whether a refusal describes the mesh, and is no failure of the command.
bool is_finding(const weight& solid) {
  using collidra::errc;
  const errc code = solid.error().code;
  return says_open(solid) || code == errc::inside_out || code == errc::impossible_inertia ||
         code == errc::no_volume;
}

/// Zero unless it is a solid. A flat sheet with a back encloses only what rounding to `float`
/// leaves between the two.
double solid_volume(const collidra::mesh_view<point>& mesh) {
  const wide_mesh wide(mesh);
  const weight solid = collidra::mass_of_solid(wide.view(), 1);
  if (!solid) return 0;
  const double noise = 1e-7 * wide.area * (std::sqrt(wide.area) + length(solid->center));
  return solid->volume > noise ? solid->volume : 0;
}

bool is_about(double volume, double wanted) { return std::abs(volume - wanted) <= 1e-6 * wanted; }

// A remedy is a set of these.
constexpr unsigned fixes = 1, drops = 2, closes = 4, remedy_count = 8;

collidra::clean_options steps_of(unsigned remedy) {
  collidra::clean_options steps;
  steps.fix_winding = (remedy & fixes) != 0;
  steps.drop_repeated = (remedy & drops) != 0;
  steps.close_holes = (remedy & closes) != 0;
  return steps;
}

std::string flags_of(unsigned remedy) {
  std::string flags;
  if ((remedy & drops) != 0) flags += " --drop-repeated";
  if ((remedy & closes) != 0) flags += " --close-holes";
  if ((remedy & fixes) != 0) flags += " --fix-winding";
  return flags.substr(1);
}

/// The first solid may have a wrong mass. The right one counts no copy twice, lacks no face, and
/// has nothing inside out, which would take from its volume.
collidra::result<mending> find_mending(const collidra::mesh_view<point>& mesh) {
  mending found{};
  std::array<double, remedy_count> volumes{};
  bool has_repeats = true;
  for (unsigned remedy = remedy_count - 1; remedy > 0; --remedy) {
    if (!has_repeats && (remedy & drops) == 0) {
      volumes[remedy] = volumes[remedy | drops];
      continue;
    }
    if (!has_repeats && remedy == drops) continue;
    collidra::closing_report closing;
    const auto mended = collidra::clean_mesh(mesh, steps_of(remedy), closing);
    if (!mended) return mended.error();
    has_repeats = has_repeats && ((remedy & drops) == 0 || mended->report.repeated_triangles != 0);
    volumes[remedy] = solid_volume(mended->mesh());
    if (remedy == closes || remedy == (closes | drops)) {
      found.closing = closing;
      found.flipped_triangles = mended->report.flipped_triangles;
    }
  }
  found.volume = std::max(volumes[drops | closes], volumes[drops | closes | fixes]);
  for (unsigned remedy = 1; remedy < remedy_count && found.volume > 0; ++remedy) {
    if (!is_about(volumes[remedy], found.volume)) continue;
    found.remedy = remedy;
    found.options = flags_of(remedy);
    break;
  }
  return found;
}

/// One part, numbered from its first point and triangle.
struct part_mesh {
  std::vector<point> points;
  std::vector<collidra::triangle_indices> triangles;

  part_mesh(const model& source, const collidra::model_part& part)
      : points(part.point_count), triangles(part.triangle_count) {
    for (std::size_t i = 0; i < points.size(); ++i) {
      points[i] = source.mesh().point(part.first_point + i);
    }
    for (std::size_t i = 0; i < triangles.size(); ++i) {
      triangles[i] = source.mesh().triangle(part.first_triangle + i);
      for (std::uint32_t& corner : triangles[i]) corner -= part.first_point;
    }
  }

  collidra::mesh_view<point> view() const { return collidra::view_mesh(points, triangles); }
};

/// A glob for the name, as one word of a shell's. What a shell could misread becomes a wildcard.
std::string glob_word(std::string_view name) {
  std::string word = "\"";
  for (; !name.empty(); name.remove_prefix(character_size(name))) {
    const std::string character(name.substr(0, character_size(name)));
    const bool is_plain = printable(character) == character &&
                          character.find_first_of("\"\\$`!%*") == std::string::npos;
    word += is_plain ? character : "?";
  }
  return word + '"';
}

}  // namespace

collidra::result<survey> survey_mesh(const collidra::mesh_view<point>& mesh, const weighing& how) {
  const wide_mesh wide(mesh);
  const bool is_hull = !how.thickness && wide.triangles.empty() && !wide.points.empty();
  weight solid = is_hull ? weigh_hull(wide.points, how.density)
                         : collidra::mass_of_solid(wide.view(), how.thickness ? 0 : how.density);
  if (!solid && !is_finding(solid)) return solid.error();
  const bool is_closed = !is_hull && !says_open(solid);
  if (how.thickness) solid = collidra::mass_of_shell(wide.view(), *how.thickness, how.density);

  survey found{bounds_of(mesh), wide.area, is_closed, is_hull, solid, {}, {}};
  if (solid) {
    const auto principal = collidra::principal_axes_of(solid->inertia);
    if (!principal) return principal.error();
    found.principal = *principal;
  } else if (!is_finding(solid)) {
    return solid.error();
  } else if (!how.thickness && !wide.triangles.empty()) {
    const auto way = find_mending(mesh);
    if (!way) return way.error();
    found.mending = *way;
  }
  return found;
}

collidra::result<std::vector<survey>> survey_parts(const model& source, const weighing& how) {
  std::vector<survey> parts;
  for (const collidra::model_part& part : source.parts()) {
    const auto alone = survey_mesh(part_mesh(source, part).view(), how);
    if (!alone) return alone.error();
    parts.push_back(*alone);
  }
  // A part that continues in another stays open when the two are mended together.
  for (unsigned remedy = 1; remedy < remedy_count; ++remedy) {
    const auto needs_it = [&](const survey& part) {
      return part.mending && part.mending->remedy == remedy;
    };
    if (std::none_of(parts.begin(), parts.end(), needs_it)) continue;
    const auto all = collidra::clean_model(source, steps_of(remedy));
    if (!all) return all.error();
    for (std::size_t number = 0; number < parts.size(); ++number) {
      if (!needs_it(parts[number])) continue;
      mending& way = *parts[number].mending;
      const collidra::model_part& part = all->model.parts()[number];
      if (is_about(solid_volume(part_mesh(all->model, part).view()), way.volume)) continue;
      way.options = "--object " + glob_word(part.name) + ' ' + way.options;
    }
  }
  return parts;
}

}  // namespace tool
