#include "runtime/platform/symbolizer.h"

#include <elf.h>
#include <fcntl.h>
#include <link.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <initializer_list>

#include "runtime/platform/process.h"

namespace tenure {
namespace {

// An instruction, as a loaded file and an address in it.
struct CodeAddress {
  Word address;
  char file[PATH_MAX] = "";
};

int locateInImage(dl_phdr_info *image, size_t /*size*/, void *data) {
  auto &code = *static_cast<CodeAddress *>(data);
  for (const Elf64_Phdr &segment : std::span(image->dlpi_phdr, image->dlpi_phnum)) {
    Range loaded = {image->dlpi_addr + segment.p_vaddr, segment.p_memsz};
    if (segment.p_type != PT_LOAD || !loaded.contains(code.address)) continue;
    code.address -= image->dlpi_addr;
    if (*image->dlpi_name) {
      snprintf(code.file, sizeof code.file, "%s", image->dlpi_name);
    } else {
      // Unlike its path, this works for a program that has been deleted.
      snprintf(code.file, sizeof code.file, "/proc/%d/exe", getpid());
    }
    return 1;
  }
  return 0;
}

const char *findInFile(const void *mapping, Word address) {
  const char *bytes = static_cast<const char *>(mapping);
  const auto &header = *static_cast<const Elf64_Ehdr *>(mapping);
  std::span sections(reinterpret_cast<const Elf64_Shdr *>(bytes + header.e_shoff), header.e_shnum);
  for (const Elf64_Shdr &table : sections) {
    if (table.sh_type != SHT_SYMTAB && table.sh_type != SHT_DYNSYM) continue;
    for (const Elf64_Sym &symbol :
         std::span(reinterpret_cast<const Elf64_Sym *>(bytes + table.sh_offset),
                   table.sh_size / sizeof(Elf64_Sym))) {
      int type = ELF64_ST_TYPE(symbol.st_info);
      if ((type == STT_FUNC || type == STT_OBJECT) &&
          Range{symbol.st_value, symbol.st_size}.contains(address)) {
        return bytes + sections[table.sh_link].sh_offset + symbol.st_name;
      }
    }
  }
  return nullptr;
}

void copyName(const CodeAddress &code, std::span<char> name) {
  snprintf(name.data(), name.size(), "??");
  int file = open(code.file, O_RDONLY | O_CLOEXEC);
  if (file < 0) return;
  size_t size = lseek(file, 0, SEEK_END);
  void *mapping = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0);
  close(file);
  if (mapping == MAP_FAILED) return;
  if (const char *found = findInFile(mapping, code.address)) {
    snprintf(name.data(), name.size(), "%s", found);
  }
  munmap(mapping, size);
}

// Asks `tool` for "file:line". Returns whether it knew.
bool sourceLine(const char *tool, const CodeAddress &code, std::span<char> line) {
  int ends[2];
  if (!tool || isPrivileged() || pipe2(ends, O_CLOEXEC) != 0) return false;
  char address[32];
  snprintf(address, sizeof address, "0x%zx", code.address);
  const char *argv[] = {tool, "-e", code.file, address, nullptr};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  pid_t child;
  bool started =
      posix_spawnp(&child, tool, &actions, nullptr, const_cast<char **>(argv), environ) == 0;
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  size_t length = 0;
  for (ssize_t got; (got = read(ends[0], &line[length], line.size() - 1 - length)) > 0;) {
    length += got;
  }
  close(ends[0]);
  if (started) waitpid(child, nullptr, 0);
  line[length] = '\0';
  line[strcspn(line.data(), "\n")] = '\0';
  const char *colon = strrchr(line.data(), ':');
  return colon && colon[1] >= '1' && colon[1] <= '9';
}

bool isRuntimeFunction(const char *name) {
  for (const char *prefix :
       {"_ZN6tenure", "_ZNK6tenure", "_ZZN6tenure", "tenure.", "tenure_checked_"}) {
    if (strncmp(name, prefix, strlen(prefix)) == 0) return true;
  }
  return false;
}

}  // namespace

void findSymbol(const void *address, std::span<char> name) {
  CodeAddress code = {addressOf(address)};
  dl_iterate_phdr(locateInImage, &code);
  copyName(code, name);
}

bool isInLoadedFile(Word address) {
  CodeAddress code = {address};
  return dl_iterate_phdr(locateInImage, &code) != 0;
}

void printStack(std::span<void *const> frames, bool firstIsExact) {
  int printed = 0;
  for (size_t i = 0; i < frames.size(); ++i) {
    // A return address may already be on the next line.
    CodeAddress code = {addressOf(frames[i]) - (i == 0 && firstIsExact ? 0 : 1)};
    dl_iterate_phdr(locateInImage, &code);
    char name[512];
    copyName(code, name);
    if (isRuntimeFunction(name)) continue;

    char line[PATH_MAX];
    if (!sourceLine(getenv("TENURE_ADDR2LINE"), code, line) &&
        !sourceLine("llvm-addr2line", code, line) && !sourceLine("addr2line", code, line)) {
      const char *slash = strrchr(code.file, '/');
      snprintf(line, sizeof line, "(%.256s+0x%zx)", slash ? slash + 1 : code.file, code.address);
    }
    dprintf(STDERR_FILENO, "    #%d %s %s\n", printed++, name, line);
    if (strcmp(name, "main") == 0) return;
  }
}

}  // namespace tenure
