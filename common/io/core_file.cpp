#include "io/core_file.hpp"

#include "io/fd.hpp"
#include "io/process.hpp"

#include <algorithm>
#include <csignal>
#include <cstring>
#include <elf.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/procfs.h>
#include <sys/stat.h>

namespace rankdbg::io {
namespace {

constexpr unsigned fileNote = 0x46494c45; // NT_FILE, which glibc 2.17 lacks

using Word = std::uint64_t;
// Gives the bytes at an offset or address, or as many of the first as there are.
using Source = std::function<std::string(Word at, Word size)>;

constexpr Word largestRead = Word{64} << 20U;

template <class T>
T load(std::string_view bytes, Word at = 0) {
    T value{};
    if (at <= bytes.size() && sizeof(T) <= bytes.size() - at) {
        std::memcpy(&value, bytes.data() + at, sizeof(T));
    }
    return value;
}

std::string_view upToNul(std::string_view bytes) {
    return bytes.substr(0, bytes.find('\0'));
}

struct Elf {
    int type = ET_NONE;
    std::vector<Elf64_Phdr> segments;
    std::multimap<std::pair<std::string, Word>, std::string> notes; // by owner and type, in their order

    [[nodiscard]] std::string_view note(const char* owner, Word kind) const {
        const auto [first, end] = notes.equal_range({owner, kind});
        return first == end ? std::string_view() : first->second;
    }
};

Elf parseElf(const Source& read) {
    const auto start = read(0, sizeof(Elf64_Ehdr));
    const auto header = load<Elf64_Ehdr>(start);
    if (!start.starts_with(ELFMAG) || header.e_ident[EI_CLASS] != ELFCLASS64) {
        return {};
    }
    const Word count = header.e_phnum != PN_XNUM
                           ? header.e_phnum
                           : load<Elf64_Shdr>(read(header.e_shoff, sizeof(Elf64_Shdr))).sh_info;
    const auto table = read(header.e_phoff, count * sizeof(Elf64_Phdr));
    Elf elf{header.e_type};
    for (Word at = 0; at + sizeof(Elf64_Phdr) <= table.size(); at += sizeof(Elf64_Phdr)) {
        const auto segment = elf.segments.emplace_back(load<Elf64_Phdr>(table, at));
        const auto notes = segment.p_type == PT_NOTE ? read(segment.p_offset, segment.p_filesz) : "";
        const auto padded = [](Word size) { return (size + 3) / 4 * 4; };
        for (Word next = 0; next + sizeof(Elf64_Nhdr) <= notes.size();) {
            const auto note = load<Elf64_Nhdr>(notes, next);
            const auto name = next + sizeof note;
            const auto body = name + padded(note.n_namesz);
            next = body + padded(note.n_descsz);
            if (body + note.n_descsz <= notes.size()) {
                const std::string owner(upToNul(std::string_view(notes).substr(name, note.n_namesz)));
                elf.notes.emplace(std::pair(owner, Word{note.n_type}), notes.substr(body, note.n_descsz));
            }
        }
    }
    return elf;
}

struct File {
    Source read;
    Word size = 0;
};

Result<File> openFile(const std::string& path) {
    const auto fd = std::make_shared<Fd>(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    struct stat status {};
    if (!*fd || ::fstat(fd->get(), &status) != 0) {
        return fail(fmt::format("Cannot read {}: {}.", path, std::strerror(errno)));
    }
    const auto read = [fd](Word at, Word size) {
        std::string bytes(std::min(size, largestRead), '\0');
        const auto got = ::pread(fd->get(), bytes.data(), bytes.size(), static_cast<off_t>(at));
        bytes.resize(static_cast<std::size_t>(std::max<ssize_t>(got, 0)));
        return bytes;
    };
    return File{read, static_cast<Word>(status.st_size)};
}

Word auxiliary(std::string_view vector, Word key) {
    for (Word at = 0; at < vector.size(); at += sizeof(Elf64_auxv_t)) {
        if (const auto entry = load<Elf64_auxv_t>(vector, at); entry.a_type == key) {
            return entry.a_un.a_val;
        }
    }
    return 0;
}

// A new stack has the environment's pointers, then the auxiliary vector, then the bytes that AT_RANDOM names.
Settings environmentIn(const Source& memory, std::string_view vector) {
    constexpr Word page = 4096;
    constexpr Word longestString = 131072;
    const Word top = auxiliary(vector, AT_RANDOM) / sizeof(Word) * sizeof(Word);
    std::string stack = memory(top / page * page, top % page);
    for (Word at = top / page * page - page; stack.size() < 64 * page; at -= page) {
        const auto below = memory(at, page);
        if (below.size() < page) {
            break;
        }
        stack.insert(0, below);
    }
    Settings environment;
    const auto found = vector.empty() ? std::string::npos : stack.rfind(vector.substr(0, 64));
    for (Word at = found; found != std::string::npos && at >= sizeof(Word);) {
        at -= sizeof(Word);
        const auto pointer = load<Word>(stack, at);
        if (pointer == 0 && !environment.empty()) { // unsetenv leaves more than one null at the end
            break;
        }
        const auto bytes = memory(pointer, longestString);
        const auto setting = upToNul(bytes);
        if (const auto equals = setting.find('='); equals != std::string_view::npos) {
            environment[std::string(setting.substr(0, equals))] = setting.substr(equals + 1);
        }
    }
    return environment;
}

std::vector<Mapping> mappingsIn(std::string_view files) {
    constexpr Word row = 3 * sizeof(Word); // start, end and offset in pages
    constexpr Word firstRow = 2 * sizeof(Word);
    const auto count = std::min(load<Word>(files), files.size() / row);
    auto names = files.substr(std::min(firstRow + count * row, files.size()));
    std::vector<Mapping> mappings;
    for (Word i = 0; i < count; ++i) {
        const auto [start, end, offset] = load<std::array<Word, 3>>(files, firstRow + i * row);
        auto name = upToNul(names);
        names.remove_prefix(std::min(name.size() + 1, names.size()));
        constexpr std::string_view deleted = " (deleted)";
        name.remove_suffix(name.ends_with(deleted) ? deleted.size() : 0);
        mappings.push_back({start, end, offset * load<Word>(files, sizeof(Word)), std::string(name)});
    }
    return mappings;
}

Source memoryOf(const File& file, const Elf& elf) {
    return [read = file.read, segments = elf.segments](Word address, Word size) {
        for (const auto& segment : segments) {
            if (const auto into = address - segment.p_vaddr;
                segment.p_type == PT_LOAD && into < segment.p_filesz) {
                return read(segment.p_offset + into, std::min(size, segment.p_filesz - into));
            }
        }
        return std::string();
    };
}

// The kernel keeps the first page of each mapped program and library, which holds its build id.
void readImages(const Source& memory, std::string_view files, Word programHeaders, CoreFile& core) {
    for (const auto& mapping : mappingsIn(files)) {
        if (mapping.offset != 0) {
            continue;
        }
        const auto elf = parseElf([&](Word at, Word size) { return memory(mapping.from + at, size); });
        CoreFile::Image image{mapping.path, std::string(elf.note("GNU", NT_GNU_BUILD_ID))};
        if (mapping.from <= programHeaders && programHeaders < mapping.to) {
            core.program = std::move(image);
        } else if (!image.buildId.empty()) {
            core.libraries.push_back(std::move(image));
        }
    }
}

} // namespace

Result<CoreFile> readCore(const std::string& path) {
    const auto file = openFile(path);
    if (!file) {
        return fail(file.error());
    }
    const auto elf = parseElf(file->read);
    const auto status = load<elf_prstatus>(elf.note("CORE", NT_PRSTATUS));
    if (elf.type != ET_CORE || status.pr_pid == 0) {
        return fail(file->size == 0 || elf.type == ET_CORE
                        ? path + " is empty or cut short. Check `ulimit -c` and the disk quota."
                        : path + " is not the core file of a 64-bit process. Unpack it if it is compressed.");
    }
    const auto memory = memoryOf(*file, elf);
    const auto vector = elf.note("CORE", NT_AUXV);
    CoreFile core{.thread = status.pr_pid, .environment = environmentIn(memory, vector)};
    const int signal = status.pr_cursig;
    constexpr Word gdbsOwnNote = 0xff000000;
    const bool paused =
        signal == SIGSTOP || signal == SIGINT || (signal == SIGTRAP && !elf.note("GDB", gdbsOwnNote).empty());
    if (signal > 0 && signal < NSIG && !paused) {
        core.signal = exitOf(signal).signal;
    }
    core.truncated = std::ranges::any_of(elf.segments, [&](const Elf64_Phdr& segment) {
        return segment.p_filesz > 0 && segment.p_offset + segment.p_filesz > file->size;
    });
    readImages(memory, elf.note("CORE", fileNote), auxiliary(vector, AT_PHDR), core);
    return core;
}

CoreContents::CoreContents(const std::string& path, const std::string& program) {
    const auto file = openFile(path).value_or(File{[](Word, Word) { return std::string(); }});
    const auto elf = parseElf(file.read);
    memory_ = memoryOf(file, elf);
    mappings_ = mappingsIn(elf.note("CORE", fileNote));
    CoreFile core;
    readImages(memory_, elf.note("CORE", fileNote), auxiliary(elf.note("CORE", NT_AUXV), AT_PHDR), core);
    for (const auto& library : core.libraries) {
        if (buildIdOf(library.path) != library.buildId) {
            std::erase_if(mappings_, [&](const Mapping& mapping) { return mapping.path == library.path; });
        }
    }
    for (auto& mapping : mappings_) {
        mapping.path = mapping.path == core.program.path ? program : mapping.path;
    }
    std::ranges::sort(mappings_, {}, &Mapping::from);
}

bool CoreContents::read(std::uint64_t address, std::span<char> to) const {
    while (!to.empty()) {
        const auto count = memory_(address, to.size()).copy(to.data(), to.size());
        if (count == 0) {
            return false;
        }
        address += count;
        to = to.subspan(count);
    }
    return true;
}

Result<std::string> buildIdOf(const std::string& path) {
    return openFile(path).and_then([&](const File& file) -> Result<std::string> {
        const auto elf = parseElf(file.read);
        if (elf.type != ET_EXEC && elf.type != ET_DYN) {
            return fail(path + " is not a compiled program.");
        }
        return std::string(elf.note("GNU", NT_GNU_BUILD_ID));
    });
}

} // namespace rankdbg::io
