// One line on standard error that tells a waiting person what the tool is doing.
#pragma once

#include <string>

namespace tool {

/// Replaces the line. It appears only on a terminal, and only once the work has proved long.
void show_progress(const std::string& doing);

/// A callback for the library's long work, which shows the share that is done.
struct progress_meter {
  std::string doing;

  bool operator()(double done) const {
    show_progress(doing + ' ' + std::to_string(static_cast<int>(100 * done)) + '%');
    return true;
  }
};

/// Shows progress from now on: a long step is ahead, which cannot report while it runs.
void expect_long_work();

/// Wipes the line. Call it before printing anything else.
void clear_progress();

}  // namespace tool
