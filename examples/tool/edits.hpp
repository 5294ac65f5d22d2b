// The changes that `bake` can make to a model on its way to a file.
#pragma once

#include <collidra/geometry/clean_options.hpp>
#include <collidra/geometry/transform.hpp>

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "command.hpp"
#include "input.hpp"
#include "output.hpp"
#include "pieces.hpp"

namespace tool {

/// In the order in which they are made.
struct edits {
  std::vector<std::string> objects;  ///< Globs. With none, all objects are kept.
  std::optional<collidra::affine<point>> transform;
  std::optional<collidra::clean_options> cleaning;
  std::optional<double> simplify_distance;
  std::optional<std::size_t> hull_points;  ///< Zero for a hull with no budget.
  convex_request convex;

  bool empty() const {
    return objects.empty() && !transform && !cleaning && !simplify_distance && !hull_points &&
           !convex.max_pieces && !convex.fit;
  }
};

std::vector<option> edit_options();

/// Returns what is wrong, if anything.
std::string take_edits(const arguments& given, edits& wanted);

collidra::result<void> make_edits(const edits& wanted, model& subject, notes& report);

/// Fails if the glob names no object, which is most likely a typo.
collidra::result<void> require_match(const model& subject, const std::string& glob);

/// One line for each thing that cleaning did.
void note_cleaning(const collidra::clean_report& counts, notes& report);

}  // namespace tool
