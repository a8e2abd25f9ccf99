// kgen matrix
#include <fmt/format.h>

#include "generator/ci/jobs.h"
#include "generator/cli/commands.h"
#include "generator/cli/session.h"
#include "generator/graph/parts.h"
#include "generator/report/json.h"
#include "rules/base/failure.h"

namespace kgen {
namespace {

struct MatrixRow {
  std::string name;
  std::string arch;
  std::string variant;
  std::string goals;
  size_t compiles = 0;
};

// A target with its own `archs` may need another at an architecture that the job leaves out.
void require_buildable(Options options, const MatrixRow& row) {
  options.archs = {row.arch};
  try {
    const Session session(options);
  } catch (const Reported&) {
    throw Failure(
        fmt::format("the job '{}' cannot be built with --arch {} alone", row.name, row.arch),
        "give the dependencies of a target with fixed 'archs' those 'archs' too");
  }
}

void add_rows(const Session& session, const Options& options, std::vector<MatrixRow>& rows) {
  const std::vector<CiJob> jobs = divide_into_jobs(session.project, options.matrix_by == "family",
                                                   static_cast<size_t>(options.shards));
  for (const CiJob& job : jobs) {
    MatrixRow row{job.name, join(job.archs, ","), options.variant, std::string(parts_alias),
                  job.compiles};
    if (!options.variant.empty()) row.name += "-" + options.variant;
    if (job.builds_fixed) row.goals.append(" ").append(fixed_parts_alias);
    if (!session.unplanned) require_buildable(options, row);
    rows.push_back(std::move(row));
  }
}

std::vector<MatrixRow> list_rows(Options options) {
  options.works_without_rocm = true;
  options.variant = options.matrix_variant.value_or("");
  const Session session(options);
  print_remarks(session);
  std::vector<MatrixRow> rows;
  add_rows(session, options, rows);
  for (const std::string& variant : options.matrix_variant ? Strings() : session.project.variants) {
    options.variant = variant;
    add_rows(Session(options), options, rows);
  }
  if (!rows.empty()) return rows;
  throw Failure("the project has no device code to divide among jobs",
                "add 'archs' and a target that compiles for them, or pass --arch");
}

std::string in_quotes(std::string_view text) { return json_line(text); }

// On one line, as a step's output must be.
std::string rows_as_json(const std::vector<MatrixRow>& rows, bool for_github) {
  Json document;
  Json& jobs = document[for_github ? "include" : "jobs"];
  for (const MatrixRow& row : rows) {
    jobs.push_back(
        {{"name", row.name}, {"arch", row.arch}, {"variant", row.variant}, {"goals", row.goals}});
    if (!for_github) jobs.back()["compiles"] = row.compiles;
  }
  return json_line(document) + "\n";
}

// GitLab names a job `JOB: [VALUE, ...]`, and makes no pipeline if that passes 255 characters.
bool fits_gitlab_name(const MatrixRow& row) {
  constexpr size_t longest_name = 255;
  constexpr size_t room_for_job = 32;
  return fmt::format(": [{}, {}, {}, {}]", row.name, row.arch, row.variant, row.goals).size() <=
         longest_name - room_for_job;
}

// Two hidden jobs for a child pipeline to extend.
std::string as_gitlab(std::vector<MatrixRow> rows) {
  std::string text = ".kgen-jobs:\n  parallel:\n    matrix:\n";
  Strings variants;
  Strings long_lists;
  for (MatrixRow& row : rows) {
    if (!fits_gitlab_name(row)) {
      const std::string variable = fmt::format("KGEN_ARCH_{}", long_lists.size() + 1);
      long_lists.push_back(fmt::format("    {}: {}\n", variable, in_quotes(row.arch)));
      row.arch = "$" + variable;
    }
    if (!fits_gitlab_name(row)) {
      throw Failure(fmt::format("the name of the job '{}' is too long for GitLab", row.name),
                    "shorten the name of its family or variant");
    }
    text += fmt::format(
        "      - {{KGEN_NAME: {}, KGEN_ARCH: {}, KGEN_VARIANT: {}, KGEN_GOALS: {}}}\n",
        in_quotes(row.name), in_quotes(row.arch), in_quotes(row.variant), in_quotes(row.goals));
    append_new(variants, in_quotes(row.variant));
  }
  if (!long_lists.empty()) text += "  variables:\n" + join(long_lists, "");
  return text +
         fmt::format(".kgen-variants:\n  parallel:\n    matrix:\n      - KGEN_VARIANT: [{}]\n",
                     join(variants, ", "));
}

}  // namespace

void command_matrix(const Options& options) {
  const std::vector<MatrixRow> rows = list_rows(options);
  const std::string format = options.json ? "json" : options.matrix_format;
  const size_t most_jobs = format == "github" ? 256 : 200;
  if (format != "json" && rows.size() > most_jobs) {
    throw Failure(
        fmt::format("{} jobs pass the limit of {} for a {} matrix", rows.size(), most_jobs, format),
        "group them with --shards or --by family");
  }
  fmt::print("{}", format == "gitlab" ? as_gitlab(rows) : rows_as_json(rows, format == "github"));
}

}  // namespace kgen
