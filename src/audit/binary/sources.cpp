#include "audit/binary/sources.hpp"

#include <gelf.h>

#include <algorithm>
#include <memory>
#include <vector>

#include "audit/bytes/endian.hpp"
#include "audit/words.hpp"

namespace audit {
namespace {

constexpr std::size_t kLongestFileName = 255;

// The host's part of k.cu is compiled from tmpxft_PID_NUMBER-6_k.compute_90.cudafe1.cpp, or with --keep from
// k.compute_90.cudafe1.cpp. With one architecture, that is left out.
std::string stem_of_intermediate(std::string name) {
  const std::size_t end = name.rfind(".cudafe1.");
  if (end == std::string::npos) return "";
  name.erase(std::min(end, name.rfind(".compute_", end)));
  name = source_of_path(name);
  if (name.rfind("tmpxft_", 0) == 0) name.erase(0, name.find('_', name.find('-')) + 1);
  return name;
}

// With --objdir-as-tempdir, the stem is the object's name: k.o, k.lo, or from CMake k.cu.o. Otherwise only the other
// clues have the source's ending.
std::string source_of_stem(std::string stem, const std::string &other_clue) {
  if (take_ending(stem, ".o") || take_ending(stem, ".lo"))
    for (const char *const ending : {".cu", ".cc", ".cpp", ".cxx"})
      if (take_ending(stem, ending)) return stem + ending;
  const std::size_t dot = other_clue.rfind('.');
  return stem + (dot == std::string::npos ? ".cu" : other_clue.substr(dot));
}

// A large library's table takes tens of megabytes, which libelf would hold all at once.
class HostSymbols {
 public:
  HostSymbols(const Descriptor &file, Elf *elf, const GElf_Shdr &table) : file_(file), elf_(elf), table_(table) {
    if (gelf_getshdr(elf_getscn(elf, table.sh_link), &names_) == nullptr) table_.sh_size = 0;
  }

  // The local symbols come first, each after the symbol of its file.
  void name_sources(std::map<std::uint64_t, Module *> modules) const {
    std::vector<char> chunk(4096 * sizeof(Elf64_Sym));
    const std::uint64_t bytes = std::min(table_.sh_size, std::uint64_t{table_.sh_info} * sizeof(Elf64_Sym));
    std::uint32_t file_name = 0;
    for (std::uint64_t done = 0; done < bytes && !modules.empty(); done += chunk.size()) {
      const std::size_t wanted = std::min<std::uint64_t>(chunk.size(), bytes - done);
      const std::string_view symbols(chunk.data(), file_.read_at(table_.sh_offset + done, chunk.data(), wanted));
      for (std::size_t at = 0; at + sizeof(Elf64_Sym) <= symbols.size(); at += sizeof(Elf64_Sym)) {
        const std::string_view symbol = symbols.substr(at);
        const unsigned type = ELF64_ST_TYPE(little_endian<std::uint8_t>(symbol, offsetof(Elf64_Sym, st_info)));
        const auto name = little_endian<Elf64_Word>(symbol, offsetof(Elf64_Sym, st_name));
        if (type == STT_FILE) file_name = name;
        const auto module = type == STT_NOTYPE && name != 0 ? modules.find(offset_of(symbol)) : modules.end();
        if (module == modules.end() || name_at(name) != "fatbinData") continue;
        std::string &source = module->second->source;
        if (const std::string stem = stem_of_intermediate(name_at(file_name)); !stem.empty())
          source = source_of_stem(stem, source);
        modules.erase(module);
      }
    }
  }

 private:
  [[nodiscard]] std::uint64_t offset_of(std::string_view symbol) const {
    GElf_Shdr section;
    const auto index = little_endian<Elf64_Section>(symbol, offsetof(Elf64_Sym, st_shndx));
    if (gelf_getshdr(elf_getscn(elf_, index), &section) == nullptr) return 0;
    return section.sh_offset + little_endian<Elf64_Addr>(symbol, offsetof(Elf64_Sym, st_value)) - section.sh_addr;
  }

  [[nodiscard]] std::string name_at(std::uint32_t offset) const {
    if (names_.sh_type != SHT_STRTAB || offset >= names_.sh_size) return "";
    std::string name(std::min<std::uint64_t>(2 * kLongestFileName, names_.sh_size - offset), '\0');
    file_.read_at(names_.sh_offset + offset, name.data(), name.size());
    return name.substr(0, name.find('\0'));
  }

  const Descriptor &file_;
  Elf *elf_;
  GElf_Shdr table_;
  GElf_Shdr names_{};
};

}  // namespace

std::string source_in_name(std::string_view mangled) {
  constexpr std::size_t hash_length = 9;  // with its underscore
  for (const std::string_view mark : {"_INTERNAL_", "_GLOBAL__N__"}) {
    const std::size_t at = mangled.find(mark);
    if (at == std::string_view::npos || mangled.size() - at < mark.size() + hash_length) continue;
    const std::string_view rest = mangled.substr(at + mark.size() + hash_length);
    const std::size_t digits = rest.find_first_not_of("0123456789");
    if (digits == 0 || digits > 3 || rest[digits] != '_') continue;
    std::string name(rest.substr(digits + 1, std::stoul(std::string(rest.substr(0, digits)))));
    const std::size_t ending = name.rfind('_');
    // Before 11.3, this is the name of a temporary file.
    if (ending == std::string::npos || name.rfind("tmpxft_", 0) == 0) continue;
    name[ending] = '.';
    return name;
  }
  return "";
}

std::string source_of_path(std::string_view path) {
  path = path.substr(0, path.find('\0'));
  path = path.substr(0, path.find_last_not_of(' ') + 1);
  return std::string(path.substr(path.find_last_of("/\\") + 1, kLongestFileName));
}

void name_sources(const Descriptor &file, const std::map<std::uint64_t, Module *> &modules) {
  const std::unique_ptr<Elf, int (*)(Elf *)> elf(elf_begin(file.number(), ELF_C_READ, nullptr), elf_end);
  const char *const identity = elf_getident(elf.get(), nullptr);
  if (identity == nullptr || identity[EI_CLASS] != ELFCLASS64 || identity[EI_DATA] != ELFDATA2LSB) return;
  GElf_Shdr header;
  for (Elf_Scn *section = nullptr; (section = elf_nextscn(elf.get(), section)) != nullptr;)
    if (gelf_getshdr(section, &header) != nullptr && header.sh_type == SHT_SYMTAB)
      return HostSymbols(file, elf.get(), header).name_sources(modules);
}

}  // namespace audit
