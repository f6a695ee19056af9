#include "cli/arguments.hpp"

#include <CLI/CLI.hpp>

namespace cli {
namespace {

constexpr const char *kFooter =
    R"(A PATH is a library, program, object, static archive, fatbin, cubin or DLL; a .deb, .rpm, .whl,
.conda, zip or tar package; or a directory. GPUs are written as 8.6, 86, sm_86, A100, ampere or future.
In sizes, MB and GB count in 1000s; M, G, MiB and GiB in 1024s.
Exit status: 0 fine; 1 a check failed, diff lost a GPU or nothing fits; 2 bad usage or unreadable input.)";

void add_list(CLI::App &command, const char *name, std::vector<std::string> &list, const char *help) {
  command.add_option(name, list, help)->option_text("A,B")->allow_extra_args(false);
}

void add_requirements(CLI::App &command, Arguments &arguments) {
  add_list(command, "--gpus", arguments.gpus, "GPUs that it must run on");
  add_list(command, "--native", arguments.native, "GPUs that it must run on without JIT");
  command
      .add_option_function<std::string>(
          "--max-size", [&arguments](const std::string &size) { arguments.max_size = size; },
          "the most that all PATHs may take on disk")
      ->type_name("SIZE");
  command.add_flag("--allow-partial", arguments.allow_partial, "accept a GPU that only some of the fatbins serve");
}

}  // namespace

std::optional<Arguments> read_arguments(int argc, char **argv, const char *version) {
  Arguments arguments;
  CLI::App program("Shows and gates the CUDA code that binaries and packages hold.", "everyarch");
  program.footer(kFooter);
  program.set_version_flag("--version", std::string("everyarch ") + version);
  program.require_subcommand(0, 1);
  const auto add_command = [&](const char *name, const char *help, const char *paths) -> CLI::App & {
    CLI::App &command = *program.add_subcommand(name, help);
    command.add_flag("--json", arguments.json, "answer in JSON");
    if (paths != nullptr) command.add_option(paths, arguments.paths, "a binary, package or directory")->type_name("");
    return command;
  };
  program.add_flag("--json", arguments.json, "answer in JSON");
  add_command("inspect", "Which images are inside, what each costs, and which GPUs are served", "PATH");
  CLI::App &check =
      add_command("check", "Whether it holds these images, runs on these GPUs and fits this size", "PATH");
  add_list(check, "--images", arguments.images, "exactly these, as in \"sm_80 sm_90 compute_90\", or none");
  add_requirements(check, arguments);
  add_command("diff", "Which GPUs and bytes the second PATH gained or lost against the first", "PATH");
  add_requirements(add_command("fit", "Which SPEC fits --max-size and serves the most GPUs", "PATH"), arguments);
  add_command("info", "What this library was built with, and what the GPUs here will load", nullptr);
  try {
    // CLI11 2.1 would take the next word as the value.
    for (int i = 1; i < argc && std::string(argv[i]) != "--"; ++i)
      if (const std::string word = argv[i]; word.rfind("--", 0) == 0 && word.find('=') == word.size() - 1)
        throw std::runtime_error(word + " has an empty value" +
                                 (word == "--images=" ? "; write none for no device code." : "."));
    const std::string first = argc > 1 ? argv[1] : "-";
    if (first[0] != '-' &&
        program.get_subcommands([&first](CLI::App *command) { return command->get_name() == first; }).empty())
      throw std::runtime_error("'" + first + "' is no command. They are inspect, check, diff, fit and info.");
    program.parse(argc, argv);
  } catch (const CLI::Success &success) {
    program.exit(success);
    return std::nullopt;
  }
  if (program.get_subcommands().empty()) throw std::runtime_error("name a command: inspect, check, diff, fit or info.");
  arguments.command = program.get_subcommands()[0]->get_name();
  return arguments;
}

}  // namespace cli
