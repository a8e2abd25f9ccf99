#include "tests/e2e/random_project.h"

#include <fmt/format.h>

#include "rules/base/paths.h"

namespace kgen::test {
namespace {

// A header includes only those after it. `base/` always holds all but the last.
Strings header_names() { return {"a", "b", "angled", "chip", "device", "maybe"}; }

std::string flip(bool& flag, const std::string& what) {
  flag = !flag;
  return (flag ? "start " : "stop ") + what;
}

}  // namespace

RandomProject::RandomProject(unsigned seed, bool has_hip_headers)
    : random_(seed), has_hip_headers_(has_hip_headers) {
  now_.archs = {"gfx90a"};
  now_.include_dirs = {"first", "base"};
  for (const std::string& name : header_names()) {
    if (name != "maybe") now_.headers["base/" + name + ".h"] = random_header(name);
  }
  now_.targets.push_back(random_target());
}

Strings RandomProject::random_includes(size_t first) {
  Strings names = header_names();
  names.erase(names.begin(), names.begin() + static_cast<std::ptrdiff_t>(first));
  Strings chosen(names.empty() ? 0 : below(3));
  for (std::string& name : chosen) name = pick(names);
  return chosen;
}

RandomProject::Code RandomProject::random_header(const std::string& name) {
  const Strings names = header_names();
  const auto place = static_cast<size_t>(std::ranges::find(names, name) - names.begin());
  return {1 + below(9999), one_of({"guard", "#pragma once", "// No guard."}),
          random_includes(place + 1)};
}

RandomProject::Code RandomProject::random_source() {
  Code code{below(9999), "", {one_of({"a", "a", "b"})}};
  append(code.includes, random_includes(0));
  return code;
}

RandomProject::Target RandomProject::random_target() {
  Target target{.name = new_name("t"), .folder = new_name("folder")};
  target.kind = one_of({"code_object", "code_object", "code_object", "code_object", "bitcode",
                        "bundle", "host_object"});
  target.pipeline = one_of({"direct", "direct", "direct", "lto", "merged"});
  const bool is_hip = has_hip_headers_ || target.kind == "host_object" || below(2) == 0;
  target.extension = is_hip ? ".hip" : ".c";
  target.globs = below(2) == 0;
  target.sources[new_name("k")] = random_source();
  return target;
}

std::string RandomProject::edit_header() {
  if (below(3) == 0) {
    const std::string name = one_of(header_names());
    const std::string folder = one_of({"first", pick(now_.targets).folder});
    const std::string path = fmt::format("{}/{}.h", folder, name);
    if (now_.headers.erase(path) != 0) return "delete " + path;
    now_.headers[path] = random_header(name);
    return "add " + path;
  }
  auto& [path, code] = pick(now_.headers);
  const std::string edited = path;
  const size_t choice = below(4);
  if (choice == 0 && !path.starts_with("base/")) {
    now_.headers.erase(edited);
    return "delete " + edited;
  }
  if (choice == 1) {
    code = random_header(std::string(stem_of(path)));
    return "rewrite the guard and includes of " + path;
  }
  code.value = 1 + below(9999);
  return "change the value in " + path;
}

std::string RandomProject::edit_source(Target& target) {
  const std::string name = pick(target.sources).first;
  Code& code = target.sources[name];
  switch (below(6)) {
    case 0:
      code.top = one_of({"", "// A note.", "#undef KNOB\n#define KNOB 2", "#define guard_a"});
      return "change the line above the includes of " + name;
    case 1:
      code.includes = random_source().includes;
      return "change the includes of " + name;
    case 2:
      if (target.sources.size() > 1) {
        target.sources.erase(name);
        return "delete the source " + name;
      }
      target.sources[new_name("k")] = random_source();
      return "add a source beside " + name;
    case 3:
      target.sources[new_name("k")] = code;
      target.sources.erase(name);
      return "rename the source " + name;
    default:
      code.value = below(9999);
      return "change the value in " + name;
  }
}

std::string RandomProject::edit_target(Target& target) {
  const std::string name = target.name;
  switch (below(9)) {
    case 0:
      target.name = new_name("t");
      return "rename the target " + name;
    case 1:
      target.pipeline = one_of({"direct", "direct", "lto", "merged"});
      return "change the pipeline of " + name;
    case 2:
      return flip(target.globs, "globbing in " + name);
    case 3:
      return flip(target.uses_generated_header, "using a generated header in " + name);
    case 4:
      if (!target.uses_shared_source && target.sources.size() > 1) return "";
      return flip(target.uses_shared_source, "using the shared source in " + name);
    default:
      const Strings setting =
          split(one_of({"defines [KNOB=1]", "defines [KNOB=2]", "defines [UNUSED]", "optimize 1",
                        "debug true", "device_flags [-DKNOB=3]", "flags [-ffast-math]"}),
                " ");
      if (target.settings.erase(setting[0]) != 0) return "remove " + setting[0] + " from " + name;
      target.settings[setting[0]] = setting[1];
      return "set " + join(setting, ": ") + " in " + name;
  }
}

std::string RandomProject::edit_project() {
  switch (below(7)) {
    case 0:
    case 1:
      now_.archs =
          split(one_of({"gfx90a", "gfx90a", "gfx90a:xnack-", "gfx1030", "gfx90a gfx906"}), " ");
      return "select " + join(now_.archs, ", ");
    case 2:
      std::swap(now_.include_dirs[0], now_.include_dirs[1]);
      return "swap the include folders";
    case 3:
      now_.generated_value = below(9999);
      return "change the command's input";
    case 4:
      return flip(now_.embeds, "embedding");
    default:
      now_.targets.push_back(random_target());
      return "add the target " + now_.targets.back().name;
  }
}

std::string RandomProject::edit() {
  const FileTree before = files();
  past_.push_back(now_);
  std::string what;
  while (files() == before) {
    const size_t choice = below(20);
    if (now_.targets.size() > 1 && below(2) == 0) {
      const auto target = now_.targets.begin() + static_cast<std::ptrdiff_t>(below(2));
      what = "delete the target " + target->name;
      now_.targets.erase(target);
    } else if (choice < 6) {
      // As switching branches does, this changes many files at once.
      const size_t index = below(past_.size());
      now_ = past_[index];
      what = fmt::format("go back to the files after edit {}", index);
    } else if (choice < 12) {
      what = edit_header();
    } else if (choice < 15) {
      what = edit_source(pick(now_.targets));
    } else {
      what = choice < 17 ? edit_target(pick(now_.targets)) : edit_project();
    }
  }
  return what;
}

}  // namespace kgen::test
