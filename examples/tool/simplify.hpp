// bake's --simplify.
#pragma once

#include <optional>
#include <string>

#include "command.hpp"
#include "input.hpp"
#include "output.hpp"

namespace tool {

/// Returns what is wrong, if anything.
std::string take_simplifying(const arguments& given, std::optional<double>& distance);

/// Keeps objects, their names and materials, and so the flags of an NNL level.
collidra::result<void> simplify_model(double distance, model& subject, notes& report);

}  // namespace tool
