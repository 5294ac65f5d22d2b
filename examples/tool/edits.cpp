#include "edits.hpp"

#include <collidra/format/edit_model.hpp>
#include <collidra/format/read_model.hpp>
#include <collidra/solid/build_hull.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "progress.hpp"
#include "simplify.hpp"
#include "text.hpp"
#include "values.hpp"

namespace tool {
namespace {

std::string take_transform(const arguments& given, edits& wanted) {
  if (!given.has("--scale") && !given.has("--axes")) return {};
  const double scale = parse_number(given.value("--scale", "1")).value_or(0);
  using limits = std::numeric_limits<float>;
  if (scale < limits::min() || scale > limits::max()) {
    return "--scale needs a number above zero; --axes can mirror";
  }
  constexpr const char* bad_axes = "--axes needs x, y and z once each, as in x,z,-y";
  const std::vector<std::string> names = split(given.value("--axes", "x,y,z"), ',');
  if (names.size() != 3) return bad_axes;
  collidra::affine<point> transform{};
  for (int row = 0; row < 3; ++row) {
    const wide_point from = parse_axis(names[static_cast<std::size_t>(row)]).value_or(wide_point{});
    transform.x_axis[row] = static_cast<float>(from.x * scale);
    transform.y_axis[row] = static_cast<float>(from.y * scale);
    transform.z_axis[row] = static_cast<float>(from.z * scale);
  }
  for (const point& axis : {transform.x_axis, transform.y_axis, transform.z_axis}) {
    if (length(widened(axis)) == 0) return bad_axes;
  }
  wanted.transform = transform;
  return {};
}

std::string take_cleaning(const arguments& given, edits& wanted) {
  collidra::clean_options steps;
  bool is_asked = given.has("--weld");
  if (is_asked) {
    steps.weld_distance = parse_number(given.value("--weld"));
    if (steps.weld_distance.value_or(-1) < 0) return "--weld needs a distance, zero or more";
    steps.drop_collapsed = true;
  }
  const auto asks = [&](const char* name) {
    const bool found = given.has(name) || given.has("--clean");
    is_asked = is_asked || found;
    return found;
  };
  steps.drop_zero_area = asks("--drop-zero-area");
  steps.drop_repeated = asks("--drop-repeated");
  steps.drop_unused_points = asks("--drop-unused");
  steps.fix_winding = asks("--fix-winding");
  steps.close_holes = given.has("--close-holes");
  if (given.has("--max-hole-area")) {
    if (!steps.close_holes) return "--max-hole-area needs --close-holes";
    steps.max_hole_area = parse_number(given.value("--max-hole-area"));
    if (steps.max_hole_area.value_or(-1) < 0) return "--max-hole-area needs an area, zero or more";
  }
  if (is_asked || steps.close_holes) wanted.cleaning = steps;
  return {};
}

std::string take_hull(const arguments& given, edits& wanted) {
  if (given.has("--hull")) wanted.hull_points = 0;
  if (!given.has("--max-points")) return {};
  if (!given.has("--hull") && !given.has("--pieces"))
    return "--max-points needs --hull or --pieces";
  const double count = parse_number(given.value("--max-points")).value_or(0);
  if (count < 4 || count != std::floor(count))
    return "--max-points needs a whole number, 4 or more";
  (given.has("--hull") ? wanted.hull_points : wanted.convex.max_points) =
      static_cast<std::size_t>(std::min<double>(count, collidra::max_hull_points));
  return {};
}

collidra::result<void> replace(model& subject, collidra::result<model>&& edited) {
  if (!edited) return edited.error();
  subject = std::move(*edited);
  return {};
}

collidra::result<void> keep_objects(const std::vector<std::string>& globs, model& subject,
                                    notes& report) {
  for (const std::string& glob : globs) {
    if (auto found = require_match(subject, glob); !found) return found;
  }
  const auto is_wanted = [&](const collidra::model_part& part) {
    return std::any_of(globs.begin(), globs.end(),
                       [&](const std::string& glob) { return matches_glob(glob, part.name); });
  };
  const std::string before = counted(subject.parts().size(), "object");
  auto done = replace(subject, collidra::select_parts(subject, is_wanted));
  report.push_back("kept " + std::to_string(subject.parts().size()) + " of " + before);
  return done;
}

/// They would become part of the visible mesh. A model that has nothing else is left as it is.
collidra::result<void> drop_old_colliders(model& subject, notes& report) {
  const auto parts = subject.parts();
  const auto count =
      static_cast<std::size_t>(std::count_if(parts.begin(), parts.end(), is_unreal_collider));
  if (count == 0 || count == parts.size()) return {};
  report.push_back("left out " + counted(count, "object") + " named as a collider");
  const auto is_visible = [](const collidra::model_part& part) {
    return !is_unreal_collider(part);
  };
  return replace(subject, collidra::select_parts(subject, is_visible));
}

void note_closing(const collidra::closing_report& closing, notes& report) {
  if (closing.added_triangles != 0) {
    report.push_back("closed " + counted(closing.cracks, "crack") + " and " +
                     counted(closing.holes, "hole") + " with " +
                     counted(closing.added_triangles, "triangle") + " of area " +
                     rounded_text(closing.added_area));
  }
  if (closing.holes_left != 0) {
    report.push_back("left " + counted(closing.holes_left, "hole") + " open, over --max-hole-area");
  }
}

collidra::result<void> clean(const collidra::clean_options& steps, model& subject, notes& report) {
  show_progress("cleaning");
  collidra::closing_report closing;
  auto cleaned = collidra::clean_model(subject, steps, closing);
  if (!cleaned) return cleaned.error();
  if (cleaned->model.mesh().triangle_count() == 0 && subject.mesh().triangle_count() != 0) {
    return collidra::error(collidra::errc::no_triangles, {}, "cleaning leaves none of its ",
                           counted(subject.mesh().triangle_count(), "triangle"));
  }
  note_cleaning(cleaned->report, report);
  note_closing(closing, report);
  subject = std::move(cleaned->model);
  return {};
}

std::string budget_note(const collidra::convex_hull<point>& hull) {
  if (hull.distance_outside() == 0 && hull.volume_kept() == 1) return "the budget cost nothing";
  return "the budget kept " + rounded_text(100.0 * hull.volume_kept()) + "% of the " +
         (hull.dimension() == 3 ? "volume" : "area") + " and left points up to " +
         rounded_text(hull.distance_outside()) + " outside";
}

collidra::result<void> wrap(const edits& wanted, model& subject, notes& report) {
  const std::size_t max_points = *wanted.hull_points;
  show_progress("building the hull");
  const auto hull = collidra::build_hull(subject.mesh(), {max_points});
  if (!hull) return hull.error();
  if (hull->dimension() < 2) {
    return collidra::error(collidra::errc::too_few_points, {}, "the hull is a ",
                           hull->dimension() == 1 ? "line" : "point",
                           ", and a collider needs 3 points");
  }
  report.push_back("convex hull of " + counted(subject.mesh().point_count(), "point"));
  if (hull->dimension() == 2) report.emplace_back("the hull is flat, so it has no volume");
  if (max_points != 0) report.push_back(budget_note(*hull));
  if (wanted.convex.names)
    return replace(subject, pieces_model(subject, wanted.convex, {&*hull, 1}));

  // A collider reads back as a model of one part, which every writer takes.
  const auto bytes = collidra::encode_collider(hull->mesh());
  if (!bytes) return bytes.error();
  return replace(subject, collidra::read_model<point>(bytes->data(), bytes->size()));
}

}  // namespace

std::vector<option> edit_options() {
  return {{"--object", "GLOB", "Keeps only the objects of this name. May be repeated.", true},
          {"--axes", "A,B,C", "The old axes that become x, y and z. x,z,-y turns z up into y up."},
          {"--scale", "S", "Multiplies every coordinate."},
          {"--weld", "DISTANCE", "Merges points this close after scaling; 0 merges equal ones."},
          {"--drop-zero-area", "", "Drops triangles that have no area."},
          {"--drop-repeated", "", "Drops triangles that repeat an earlier one."},
          {"--drop-unused", "", "Drops points that no triangle uses."},
          {"--fix-winding", "", "Makes neighbours agree, and closed shells face outward."},
          {"--clean", "", "All four of the steps above."},
          {"--close-holes", "", "Stitches cracks and fills holes. Not a part of --clean."},
          {"--max-hole-area", "A", "Leaves larger holes open; 0 stitches only cracks."},
          {"--simplify", "DISTANCE", "Uses fewer triangles, within this distance of the source."},
          {"--hull", "", "Saves the convex hull of the model's points."},
          {"--max-points", "N", "The most points in the hull, or in each piece (32 by default)."}};
}

std::string take_edits(const arguments& given, edits& wanted) {
  wanted.objects = given.values("--object");
  std::string problem = take_transform(given, wanted);
  if (problem.empty()) problem = take_cleaning(given, wanted);
  if (problem.empty()) problem = take_simplifying(given, wanted.simplify_distance);
  if (problem.empty()) problem = take_convex_request(given, wanted.convex);
  return problem.empty() ? take_hull(given, wanted) : problem;
}

collidra::result<void> make_edits(const edits& wanted, model& subject, notes& report) {
  collidra::result<void> step;
  if (!wanted.objects.empty()) step = keep_objects(wanted.objects, subject, report);
  if (step && wanted.convex.names == engine::unreal) step = drop_old_colliders(subject, report);
  if (step && wanted.transform) {
    step = replace(subject, collidra::transform_model(subject, *wanted.transform));
  }
  if (step && wanted.cleaning) step = clean(*wanted.cleaning, subject, report);
  if (step && wanted.simplify_distance) {
    step = simplify_model(*wanted.simplify_distance, subject, report);
  }
  if (!step) return step;
  if (wanted.hull_points) return wrap(wanted, subject, report);
  const convex_request& convex = wanted.convex;
  if (convex.max_pieces || convex.fit)
    return replace(subject, make_convex(subject, convex, report));
  return convex.names ? replace(subject, named_as_triangles(subject, convex)) : step;
}

collidra::result<void> require_match(const model& subject, const std::string& glob) {
  for (const collidra::model_part& part : subject.parts()) {
    if (matches_glob(glob, part.name)) return {};
  }
  return collidra::error(collidra::errc::not_found, {}, "no object is named '", glob,
                         "' (inspect lists them)");
}

void note_cleaning(const collidra::clean_report& counts, notes& report) {
  const auto note = [&](const char* verb, std::size_t count, const char* noun, const char* why) {
    if (count != 0) report.push_back(verb + counted(count, noun) + why);
  };
  note("welded ", counts.welded_points, "point", "");
  note("dropped ", counts.collapsed_triangles, "triangle", " with a repeated point number");
  note("dropped ", counts.zero_area_triangles, "triangle", " of zero area");
  note("dropped ", counts.repeated_triangles, "repeated triangle", "");
  note("dropped ", counts.unused_points, "unused point", "");
  note("flipped ", counts.flipped_triangles, "triangle", "");
  note("found ", counts.cavities, "inner shell", ", facing inward");
  note("found ", counts.open_shells, "open shell", ", facing as most of the area did");
  note("found ", counts.non_orientable_shells, "one-sided shell", ", left unchanged");
}

}  // namespace tool
