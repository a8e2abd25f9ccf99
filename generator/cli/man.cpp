// kgen man: the command line's definition as a man page.
#include <fmt/format.h>

#include "generator/cli/commands.h"
#include "generator/cli/usage.h"

namespace kgen {
namespace {

constexpr std::string_view closing = R"(.SH ENVIRONMENT
.TP
.BR ROCM_PATH ", " HIP_PATH ", " HIP_CLANG_PATH ", " HIP_DEVICE_LIB_PATH
Where the toolchain is, unless an option says.
.TP
.B NO_COLOR
When not empty, neither kgen nor the compilers that it runs write colours.
.TP
.B DESTDIR
Put before the install prefix.
.TP
.B XDG_CACHE_HOME
Its kgen folder keeps what was learned about toolchains.
.SH EXIT STATUS
0 on success, 1 after an error, and 2 for a wrong command line.
.SH SEE ALSO
.BR ninja (1),
.BR clang (1),
and the manual in share/doc/kgen under the install prefix.
)";

// The leading \& keeps a line that starts with a dot or a quote from being a request.
std::string roff_text(std::string_view text) {
  return "\\&" + replace_all(replace_all(replace_all(text, "\\", "\\e"), "-", "\\-"), "'", "\\(aq");
}

std::string synopsis_of(const CommandUsage& command) {
  Strings words{command.name.empty() ? "kgen" : "kgen " + command.name};
  for (const OptionUsage& option : command.options) {
    if (option.names.empty()) words.push_back(option.value);
  }
  return roff_text(join(words, " ") + " [options]");
}

// An option that kgen itself has is explained once.
void print_options(const CommandUsage& command, const CommandUsage& general) {
  Strings repeated;
  for (const OptionUsage& option : command.options) {
    const bool is_general = std::ranges::any_of(general.options, [&](const OptionUsage& other) {
      return other.names == option.names && other.help == option.help;
    });
    if (is_general && &command != &general) {
      if (!option.names.empty()) repeated.push_back(option.names[0]);
      continue;
    }
    fmt::print(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", roff_text(join(option.names, ", ")),
               roff_text(option.value), roff_text(option.help));
  }
  fmt::print("{}",
             repeated.empty() ? "" : ".PP\nAs above: " + roff_text(join(repeated, ", ")) + "\n");
}

}  // namespace

void command_man(const Options& /*options*/) {
  const std::vector<CommandUsage> usage = command_line_usage();
  fmt::print(".TH KGEN 1 \"\" \"kgen {}\" \"User Commands\"\n.nh\n.ad l\n", KGEN_VERSION);
  fmt::print(".SH NAME\nkgen \\- generate Ninja builds for AMDGPU kernel projects\n.SH SYNOPSIS\n");
  for (const CommandUsage& command : usage) fmt::print("{}\n.br\n", synopsis_of(command));
  fmt::print(".SH DESCRIPTION\n{}\n.SH OPTIONS\n", roff_text(usage[0].help));
  print_options(usage[0], usage[0]);
  fmt::print(".SH COMMANDS\n");
  for (size_t index = 1; index < usage.size(); ++index) {
    fmt::print(".SS {}\n{}.\n", usage[index].name, roff_text(usage[index].help));
    print_options(usage[index], usage[0]);
  }
  fmt::print(".SH EXAMPLES\n");
  for (const CommandUsage& command : usage) {
    for (const std::string& line : split(command.examples, "\n")) {
      const std::string_view text = trim(line);
      const size_t gap = text.find("  ");
      if (gap == std::string_view::npos) continue;
      fmt::print(".TP\n\\fB{}\\fR\n{}\n", roff_text(text.substr(0, gap)),
                 roff_text(trim(text.substr(gap))));
    }
  }
  fmt::print("{}", closing);
}

}  // namespace kgen
