// Kills one process of a build at a chosen point, which the same arguments reach again.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace kgen::test {

enum class Victim : std::uint8_t { ninja, generator, action, tool };

// Nothing for a shell, and for a process that has ended.
std::optional<Victim> role_of(int process);

// Runs `ninja -j1` in `folder`, and counts each time that a process in the victim's role is about
// to rename a file, remove one or exit; for Ninja, any process counts. Kills at the count of
// `place`. Returns the command line of the process that was counted then, or "" if the build ended
// first.
std::string kill_during_build(const std::string& folder, Victim victim, size_t place);

}  // namespace kgen::test
