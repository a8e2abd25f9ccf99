// The planner's questions to the driver, and its refusals of flags that a step cannot honour.
#pragma once

#include "generator/plan/planner.h"

namespace kgen {

// "" for no -O at all, which unlike -O0 leaves the device link at its own level.
std::string optimisation_level(const Planner& planner, const Values& settings);
// `flags`, then `device_flags` or `host_flags`.
Flags user_flags(Planner& planner, const Values& settings, bool for_host);
// Those that matter after parsing, with absolute paths, since the driver is asked in another
// folder.
Strings flags_to_ask_about(Planner& planner, const Values& settings, bool for_host);
// Whether each flag is one of those that kgen knows well, which write no side file and leave the
// host's triple and the form of the output alone. Nothing needs asking about them.
bool has_only_known_flags(Planner& planner, const Values& settings, bool for_host);
// For a HIP device pass, which lays data out as the host does: `--target=`, if the host's flags
// name another triple.
Strings host_triple_flags(Planner& planner, const Values& settings);

// `shape` needs no target ID and no flags. Both refuse flags that the driver refuses.
const PlainCall& device_call(Planner& planner, const Values& settings, const Arch& arch,
                             CallShape shape);
const PlainCall& host_call(Planner& planner, const Values& settings, bool rdc = false);

// Refuses at the flag that `message` names, or else at the first that is written in one of
// `places`.
[[noreturn]] void refuse_flag(const Planner& planner, const Values& settings, Places places,
                              const std::string& message, std::string hint);

// Where the steps of `label` in the present target leave their side files, before the architecture.
std::string side_folder(const Planner& planner, const std::string& label);

}  // namespace kgen
