// collidra view: a picture of a model.
#include <collidra/format/nnl_flags.hpp>

#include <cmath>
#include <iterator>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "command.hpp"
#include "input.hpp"
#include "output.hpp"
#include "png.hpp"
#include "progress.hpp"
#include "render.hpp"
#include "text.hpp"
#include "values.hpp"

namespace tool {
namespace {

enum class coloring { part, surface, plain };

constexpr color plain_gray = 0xCFD2D6;

/// None is red, which is kept for back faces.
color nth_color(std::size_t number) {
  constexpr color palette[] = {0xE4DAC4, 0x7FB2E5, 0xF2C464, 0x8FCB8A, 0xB9A0DE, 0x62C4BE,
                               0xEBA870, 0xA9B4C4, 0xCBD873, 0x6F8FD6, 0xB8946E, 0xE6B3D2};
  return palette[number % std::size(palette)];
}

/// The parts of an NNL level are named after their flags.
std::optional<color> surface_color(const collidra::model_part& part) {
  constexpr color by_surface[] = {plain_gray, 0xB8946E, 0x8F6F52, 0xF0DC9C, 0x9DA3AB,
                                  0x8FCB8A,   0x6FB0EE, 0xE0A458, 0x767C88, 0x9FD8D8};
  constexpr color unknown = 0xB9A0DE;
  const auto flags = collidra::parse_nnl_flags(part.name);
  if (!flags) return std::nullopt;
  const auto number = static_cast<std::size_t>(flags->surface);
  return number < std::size(by_surface) ? by_surface[number] : unknown;
}

std::vector<color> colors_of(const input& file, coloring by) {
  std::vector<color> colors(file.model.mesh().triangle_count(), plain_gray);
  if (by == coloring::plain) return colors;
  std::size_t number = 0;
  for (const collidra::model_part& part : file.model.parts()) {
    const std::optional<color> of_surface = file.level ? surface_color(part) : std::nullopt;
    for (std::size_t i = 0; i < part.triangle_count; ++i) {
      const std::size_t id = part.first_triangle + i;
      const std::uint32_t material = file.model.triangle_material(id);
      if (by == coloring::part) {
        colors[id] = nth_color(number);
      } else if (of_surface) {
        colors[id] = *of_surface;
      } else if (material != collidra::no_material) {
        colors[id] = nth_color(material);
      }
    }
    if (part.triangle_count != 0) ++number;
  }
  return colors;
}

/// An axis or three numbers, with the largest scaled to 1.
std::optional<wide_point> parse_direction(const std::string& text) {
  const std::vector<std::string> pieces = split(text, ',');
  if (pieces.size() != 3) return parse_axis(text);
  const auto x = parse_number(pieces[0]), y = parse_number(pieces[1]), z = parse_number(pieces[2]);
  if (!x || !y || !z) return std::nullopt;
  const double largest = std::fmax(std::fabs(*x), std::fmax(std::fabs(*y), std::fabs(*z)));
  if (largest == 0) return std::nullopt;
  return wide_point{*x, *y, *z} / largest;
}

/// Returns what is wrong, if anything. A direction that is not given stays zero.
std::string take_picture_options(const arguments& given, picture_options& options) {
  const std::vector<std::string> sides = split(lower_case(given.value("--size", "800x600")), 'x');
  const auto width = parse_count(sides[0], 1, 8192), height = parse_count(sides.back(), 1, 8192);
  if (sides.size() > 2 || !width || !height) return "--size needs WIDTHxHEIGHT, each 1 to 8192";
  const auto up = given.has("--up") ? parse_axis(given.value("--up")) : wide_point{};
  if (!up) return "--up needs an axis, such as y or -z";
  const auto from = given.has("--from") ? parse_direction(given.value("--from")) : wide_point{};
  if (!from) return "--from needs an axis, or three numbers such as 1,2,-1 that are not all zero";
  const auto backs = choice_of(given.value("--back", "plain"), {"plain", "red", "hidden"});
  if (!backs) return "--back needs plain, red or hidden";
  options = {*width, *height, *up, *from, static_cast<back_faces>(*backs)};
  return {};
}

/// The file's usual up axis, and a view from above its front right corner.
void choose_directions(collidra::model_format format, picture_options& options) {
  const bool has_z_up =
      format == collidra::model_format::ase || format == collidra::model_format::stl;
  if (length(options.up) == 0) options.up = has_z_up ? wide_point{0, 0, 1} : wide_point{0, 1, 0};
  if (length(options.from) != 0) return;
  const wide_point right = options.up.x == 0 ? wide_point{1, 0, 0} : wide_point{0, 1, 0};
  options.from = right * 2.0 + cross(right, options.up) * 3.0 + options.up * 2.25;
}

bool are_apart(const collidra::mesh_view<point>& first, const collidra::mesh_view<point>& second) {
  const auto a = bounds_of(first), b = bounds_of(second);
  for (int axis = 0; a && b && axis < 3; ++axis) {
    if (a->hi[axis] < b->lo[axis] || b->hi[axis] < a->lo[axis]) return true;
  }
  return false;
}

exit_status view(const arguments& given) {
  output to;
  picture_options options;
  std::string problem = take_output(given, to);
  if (problem.empty()) problem = take_picture_options(given, options);
  if (!problem.empty()) return wrong_usage(problem);
  const bool has_collider = given.has("--collider");
  const auto by = choice_of(given.value("--color", has_collider ? "plain" : "part"),
                            {"part", "surface", "plain"});
  if (!by) return wrong_usage("--color needs part, surface or plain");
  if (const std::string kind = extension_of(to.path); !kind.empty() && kind != "png") {
    return wrong_usage(to.path + ": view writes only .png files");
  }

  const std::string& path = given.operands[0];
  const auto file = read_input(path);
  if (!file) return refuse(path, file.error());
  choose_directions(file->model.format(), options);
  const auto mesh = file->model.mesh();
  std::vector<color> colors = colors_of(*file, static_cast<coloring>(*by));
  std::optional<overlay> over;
  if (has_collider) {
    auto read = read_overlay(given.value("--collider"));
    if (!read) return refuse(given.value("--collider"), read.error());
    over = std::move(*read);
    if (are_apart(mesh, over->collider.mesh())) {
      return refuse(
          given.value("--collider"),
          {collidra::errc::invalid_argument, {}, "it lies wholly outside the model's bounds"});
    }
    // The first colour is too like the model's grey.
    for (const std::size_t piece : over->pieces) colors.push_back(nth_color(1 + piece % 11));
  }
  const auto picture = render(mesh, colors, options, over ? &*over : nullptr);
  if (!picture) return refuse(path, picture.error());
  show_progress("compressing");
  const byte_list png = encode_png(*picture);
  return save(to, png,
              {std::to_string(options.width) + 'x' + std::to_string(options.height) + " pixels, " +
               counted(mesh.triangle_count(), "triangle")});
}

}  // namespace

command view_command() {
  return {"view",
          {"FILE", "OUT.png"},
          "Draws a model, framed to fit.",
          {replace_option(),
           {"--collider", "FILE", "Draws this collider over the model, to show how it fits."},
           {"--size", "WxH", "In pixels. The default is 800x600."},
           {"--from", "X,Y,Z", "The direction from the model to the camera, or an axis: -y."},
           {"--up", "AXIS", "The default is z for ASE and STL, and y for the rest."},
           {"--color", "BY", "part (the default), surface (NNL type, or material) or plain."},
           {"--back", "HOW", "Back faces: plain (the default), red, or hidden to see into rooms."}},
          {"collidra view level.ase level.png", "collidra view rock.obj rock.png --back red",
           "collidra view mug.glb fit.png --collider mug_collision.glb",
           "collidra view level.nnl map.png --color surface --from y --back hidden"},
          view};
}

}  // namespace tool
