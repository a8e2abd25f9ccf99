#include <exception>
#include <new>

#include "generator/actions/action.h"
#include "generator/cache/fake_compiler.h"
#include "generator/cli/adopt.h"
#include "generator/cli/commands.h"
#include "generator/cli/terminal.h"
#include "rules/base/failure.h"
#include "rules/base/paths.h"
#include "rules/base/process.h"

int main(int argc, char** argv) {
  using namespace kgen;
  Diagnostics diagnostics;
  try {
    // Ninja runs this for every step, so it skips the set-up of the full command line.
    if (argc > 2 && std::string_view(argv[1]) == "action") {
      return run_action({argv + 2, argv + argc});
    }
    if (const std::string payload = environment_variable(payload_variable); !payload.empty()) {
      return run_fake_compiler({argv + 1, argv + argc}, payload);
    }
    if (argc > 0 && file_name_of(argv[0]).ends_with("ninja")) {
      run_kgen_ninja({argv + 1, argv + argc});
    }
    // For kgen_add_project, which knows only this program's path.
    if (argc > 1 && std::string_view(argv[1]) == "ninja") run_kgen_ninja({argv + 2, argv + argc});
    return run_command_line(argc, argv);
  } catch (const Reported&) {
    return 1;
  } catch (const Failure& failure) {
    diagnostics.error({}, failure.what(), failure.hint);
  } catch (const std::bad_alloc&) {
    diagnostics.error({}, "out of memory", "select fewer architectures, or split the project");
  } catch (const std::exception& error) {
    diagnostics.error({}, error.what(), "");
  }
  print_diagnostics(diagnostics);
  return 1;
}
