// collidra inspect: what a file holds, for people or as JSON.
#include <array>
#include <cstdio>
#include <optional>
#include <string>
#include <vector>

#include "command.hpp"
#include "input.hpp"
#include "json.hpp"
#include "progress.hpp"
#include "survey.hpp"
#include "text.hpp"
#include "values.hpp"

namespace tool {
namespace {

std::array<wide_point, 3> rows_of(const collidra::inertia_tensor<double>& t) {
  return {{{t.xx, t.xy, t.xz}, {t.xy, t.yy, t.yz}, {t.xz, t.yz, t.zz}}};
}

wide_point moments_of(const collidra::principal_axes<double>& principal) {
  return {principal.moments[0], principal.moments[1], principal.moments[2]};
}

struct findings {
  weighing how;
  survey whole;
  std::vector<survey> parts;  ///< Empty unless they were asked for.
};

void add_mending(const mending& way, json::members& report) {
  report.insert(report.end(),
                {{"flipped_triangles", way.flipped_triangles},
                 {"open_edges", std::size_t{way.closing.open_edges}},
                 {"open_length", way.closing.open_length},
                 {"cracks", std::size_t{way.closing.cracks}},
                 {"holes", std::size_t{way.closing.holes}},
                 {"missing_area", way.closing.added_area},
                 {"mended_by", way.options.empty() ? json() : json(way.options.c_str())}});
}

void add_weight(const survey& found, const weighing& how, json::members& report) {
  report.emplace_back("closed", found.is_closed);
  if (!found.solid) {
    report.emplace_back("not_weighed", found.solid.error().message());
    if (found.mending) add_mending(*found.mending, report);
    return;
  }
  const auto rows = rows_of(found.solid->inertia);
  const auto [x, y, z, w] = found.principal.rotation;
  const char* const form = how.thickness ? "shell" : found.is_hull ? "hull" : "mesh";
  report.insert(report.end(), {{"weighed_as", form},
                               {"volume", found.solid->volume},
                               {"mass", found.solid->mass},
                               {"center", found.solid->center},
                               {"inertia", json::array({rows[0], rows[1], rows[2]})},
                               {"principal_moments", moments_of(found.principal)},
                               {"principal_rotation", json::array({x, y, z, w})}});
}

json objects_as_json(const model& source, const findings& all) {
  std::vector<json> objects;
  for (const collidra::model_part& part : source.parts()) {
    json::members object = {{"name", part.name}, {"triangles", std::size_t{part.triangle_count}}};
    if (!all.parts.empty()) {
      object.emplace_back("area", all.parts[objects.size()].area);
      add_weight(all.parts[objects.size()], all.how, object);
    }
    objects.push_back(json::object(object));
  }
  return json::array(objects);
}

void print_json(const input& file, const findings& all) {
  const survey& found = all.whole;
  json::members report = {{"format", collidra::format_name(file.model.format())},
                          {"sha256", collidra::to_hex(file.digest).c_str()},
                          {"points", file.model.mesh().point_count()},
                          {"triangles", file.model.mesh().triangle_count()},
                          {"min", found.bounds ? json(found.bounds->lo) : json()},
                          {"max", found.bounds ? json(found.bounds->hi) : json()},
                          {"area", found.area},
                          {"objects", objects_as_json(file.model, all)}};
  add_weight(found, all.how, report);
  std::puts(json::object(report).text().c_str());
}

void print_row(const char* label, const std::string& value) {
  std::printf("%-12s%s\n", label, printable(value).c_str());
}

template <class T>
std::string spaced(const collidra::vec3<T>& v) {
  return rounded_text(v.x) + ' ' + rounded_text(v.y) + ' ' + rounded_text(v.z);
}

void print_solid(const collidra::mass_properties<wide_point>& solid, double density) {
  print_row("volume", rounded_text(solid.volume));
  print_row("mass", rounded_text(solid.mass) + " at density " + rounded_text(density));
  print_row("center", spaced(solid.center));
  const auto rows = rows_of(solid.inertia);
  print_row("inertia", spaced(rows[0]));
  print_row("", spaced(rows[1]));
  print_row("", spaced(rows[2]));
}

void print_mending(const mending& way, double area) {
  const collidra::closing_report& closing = way.closing;
  if (way.flipped_triangles != 0) {
    print_row("flipped", counted(way.flipped_triangles, "triangle"));
  }
  if (closing.open_edges != 0) {
    print_row("open", counted(closing.open_edges, "edge") + " of length " +
                          rounded_text(closing.open_length) + ", in " +
                          counted(closing.cracks, "crack") + " and " +
                          counted(closing.holes, "hole"));
    print_row("missing", "closing it would add an area of " + rounded_text(closing.added_area));
  }
  if (!way.options.empty()) {
    print_row("to mend", "bake with " + way.options);
  } else {
    print_row("to mend", std::string("no option makes it a solid") +
                             (area > 0 ? "; --thickness weighs it as a sheet" : ""));
  }
}

void print_weight(const survey& found, const weighing& how) {
  print_row("closed", found.is_closed ? "yes" : "no");
  if (!found.solid) {
    print_row("not weighed", found.solid.error().message());
    if (found.mending) print_mending(*found.mending, found.area);
    return;
  }
  if (found.is_hull) print_row("weighed as", "the convex hull of its points: it has no triangles");
  if (how.thickness) print_row("weighed as", "a sheet " + rounded_text(*how.thickness) + " thick");
  print_solid(*found.solid, how.density);
  print_row("principal", spaced(moments_of(found.principal)));
}

void print_object(const collidra::model_part& part) {
  const std::string name(part.name.empty() ? "(no name)" : part.name);
  print_row("object", name + ", " + counted(part.triangle_count, "triangle"));
}

void print_table(const input& file, const findings& all) {
  const survey& found = all.whole;
  print_row("format", collidra::format_name(file.model.format()));
  print_row("sha256", collidra::to_hex(file.digest).c_str());
  print_row("points", std::to_string(file.model.mesh().point_count()));
  print_row("triangles", std::to_string(file.model.mesh().triangle_count()));
  if (found.bounds) {
    print_row("min", spaced(found.bounds->lo));
    print_row("max", spaced(found.bounds->hi));
  }
  print_row("area", rounded_text(found.area));
  for (const collidra::model_part& part : file.model.parts()) print_object(part);
  print_weight(found, all.how);
  for (std::size_t number = 0; number < all.parts.size(); ++number) {
    std::puts("");
    print_object(file.model.parts()[number]);
    print_row("area", rounded_text(all.parts[number].area));
    print_weight(all.parts[number], all.how);
  }
}

exit_status inspect(const arguments& given) {
  const std::optional<double> density = parse_number(given.value("--density", "1"));
  if (!density || *density < 0) return wrong_usage("--density needs a number, zero or more");
  weighing how{*density, {}};
  if (given.has("--thickness")) {
    how.thickness = parse_number(given.value("--thickness"));
    if (how.thickness.value_or(0) <= 0) return wrong_usage("--thickness needs a number above zero");
  }

  const std::string& path = given.operands[0];
  const auto file = read_input(path);
  if (!file) return refuse(path, file.error());
  show_progress("measuring");
  const auto found = survey_mesh(file->model.mesh(), how);
  if (!found) return refuse(path, found.error());
  findings all{how, *found, {}};
  if (given.has("--parts")) {
    const auto parts = survey_parts(file->model, how);
    if (!parts) return refuse(path, parts.error());
    all.parts = *parts;
  }

  clear_progress();
  if (given.has("--json")) {
    print_json(*file, all);
  } else {
    print_table(*file, all);
  }
  return exit_status::done;
}

}  // namespace

command inspect_command() {
  return {
      "inspect",
      {"FILE"},
      "Prints a model's digest, counts, bounds and objects, and weighs a closed mesh or a hull.",
      {{"--density", "D", "Mass per unit of volume, in the file's units. The default is 1."},
       {"--thickness", "T", "Weighs the triangles as a sheet this thick, open or closed."},
       {"--parts", "", "Also weighs each object by itself."},
       {"--json", "", "Prints one JSON object."}},
      {"collidra inspect level.b3collider", "collidra inspect crate.ase --density 700 --json"},
      inspect};
}

}  // namespace tool
