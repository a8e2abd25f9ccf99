// How a step's command differs from the one that it was built with.
#pragma once

#include "generator/report/generation.h"

namespace kgen {

class CommandChanges {
 public:
  CommandChanges(const Toolchain& toolchain, const Layout& layout)
      : tools_(tool_states(toolchain)), earlier_(Generation::load_all(layout)) {}

  struct Changes {
    // A sentence for each tool or setting.
    Strings causes;
    bool has_other_inputs = false;
  };
  Changes of(const Step& step) const;

 private:
  Strings changed_tools(const Rule& rule, const Generation& then) const;

  std::map<std::string, Generation::ToolState, std::less<>> tools_;
  std::vector<Generation> earlier_;
};

}  // namespace kgen
