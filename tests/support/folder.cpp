#include "tests/support/folder.h"

#include <doctest/doctest.h>

#include <chrono>
#include <cstdlib>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <thread>

#include "rules/base/files.h"
#include "rules/base/paths.h"

namespace kgen::test {
namespace fs = std::filesystem;
namespace {

// The kernel dates files by its coarse clock, which lags the precise one by up to a tick.
void wait_for_new_file_time() {
  const auto nanoseconds = [](clockid_t clock) {
    timespec now{};
    clock_gettime(clock, &now);
    return FileTime{now.tv_sec} * 1'000'000'000 + now.tv_nsec;
  };
  const FileTime start = nanoseconds(CLOCK_REALTIME);
  while (nanoseconds(CLOCK_REALTIME_COARSE) <= start) {
    std::this_thread::sleep_for(std::chrono::microseconds(500));
  }
}

}  // namespace

Folder::Folder() : root_(real_path(fs::temp_directory_path().string()) + "/kgen-test-XXXXXX") {
  REQUIRE(mkdtemp(root_.data()) != nullptr);
}

Folder::~Folder() {
  std::error_code ignored;
  fs::remove_all(root_, ignored);
}

std::string Folder::path(std::string_view name) const {
  return name.empty() ? root_ : join_path(root_, name);
}

void Folder::write(std::string_view name, std::string_view content) const {
  wait_for_new_file_time();
  make_folders(std::string(parent_of(path(name))));
  std::ofstream file(path(name), std::ios::binary);
  REQUIRE((file << content).flush().good());
}

void Folder::write_program(std::string_view name, std::string_view script) const {
  write(name, script);
  fs::permissions(path(name), fs::perms::owner_exec, fs::perm_options::add);
}

std::string Folder::read(std::string_view name) const { return read_file(path(name)); }

bool Folder::exists(std::string_view name) const { return status_of(path(name)).has_value(); }

void Folder::remove(std::string_view name) const {
  wait_for_new_file_time();
  REQUIRE(fs::remove_all(path(name)) > 0);
}

void Folder::rename(std::string_view from, std::string_view to) const {
  wait_for_new_file_time();
  move_file(path(from), path(to));
}

ProcessResult Folder::run(const Strings& argv, const Strings& environment) const {
  // A tool that reads freed memory then reads garbage every time.
  Strings variables{"GLIBC_TUNABLES=glibc.malloc.tcache_count=0", "MALLOC_PERTURB_=165"};
  append(variables, environment);
  return run_process(argv, {.folder = root_, .environment = variables});
}

std::string Folder::must(const Strings& argv, const Strings& environment) const {
  const ProcessResult result = run(argv, environment);
  REQUIRE_MESSAGE(result.ok(), join(argv, " "), "\n", result.output);
  return result.output;
}

}  // namespace kgen::test
