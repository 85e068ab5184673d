#include "agent/python/python_reader.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <array>
#include <filesystem>

namespace rankdbg::agent {

// Offsets in the structures of a 64-bit CPython with the GIL, from each release's headers.
struct PythonLayout {
    unsigned minor;
    std::size_t interpreters; // in the runtime
    std::size_t threads;      // in an interpreter
    std::size_t kernelId;     // these two in a thread
    std::size_t frame;
    std::optional<std::size_t> frameInCFrame; // where a thread reaches its frame through a _PyCFrame
    std::size_t code;                         // these three in a frame
    std::size_t previous;
    std::size_t owner;     // in 3.11, the flag is_entry
    std::size_t firstLine; // these two in a code object
    std::size_t instructions;
    std::size_t asciiText;
    std::size_t wideText;
    std::size_t tupleItems;
};

namespace {

using symbols::Address;

constexpr std::array layouts = {
    PythonLayout{11, 40, 16, 160, 56, 8, 32, 48, 68, 72, 184, 48, 72, 24},
    PythonLayout{12, 40, 72, 144, 56, 0, 0, 8, 70, 68, 192, 40, 56, 24},
    PythonLayout{13, 632, 7344, 160, 72, std::nullopt, 0, 8, 70, 68, 200, 40, 56, 24},
    PythonLayout{14, 808, 7344, 160, 72, std::nullopt, 0, 8, 74, 68, 208, 40, 56, 32},
};

// These are equal in all those releases.
namespace offset {
constexpr std::size_t type = 8;
constexpr std::size_t length = 16;
constexpr std::size_t typeName = 24;
constexpr std::size_t bytes = 32;
constexpr std::size_t stringState = 32;
constexpr std::size_t nextThread = 8;
constexpr std::size_t instruction = 56;
constexpr std::size_t fileName = 112;
constexpr std::size_t qualifiedName = 128;
constexpr std::size_t lineTable = 136;
constexpr std::size_t arguments = 24;
constexpr std::size_t traceback = 40;
constexpr std::size_t nextEntry = 16;
constexpr std::size_t entryFrame = 24;
constexpr std::size_t entryInstruction = 32;
constexpr std::size_t frameData = 24;
} // namespace offset

constexpr int firstOwnerInC = 3; // such a frame only marks where C has called the interpreter
constexpr Address tagBits = 3;   // 3.14 keeps flags in a reference's low bits
// The program may have overwritten its lists, so that they never end.
constexpr int mostLinks = 2000;
constexpr Address longestText = 1024;
constexpr Address longestLineTable = 1U << 24U;

const PythonLayout& layoutOf(std::uint64_t version) {
    const auto* found = std::ranges::find(layouts, (version >> 16U) & 0xFFU, &PythonLayout::minor);
    if (found == layouts.end()) {
        symbols::unavailable("rankdbg does not know this release of Python.");
    }
    return *found;
}

// Six bits in each byte, the lowest first. The number's last bit is its sign.
int signedNumberIn(std::string_view bytes) {
    std::uint64_t value = 0;
    for (unsigned shift = 0; const char byte : bytes.substr(0, 5)) {
        value |= (static_cast<std::uint64_t>(byte) & 63U) << shift;
        shift += 6;
        if ((static_cast<unsigned>(byte) & 64U) == 0) {
            break;
        }
    }
    return ((value & 1U) != 0 ? -1 : 1) * static_cast<int>(value >> 1U);
}

// Each entry starts with a byte whose top bit is set. That byte gives the entry's form, and how many
// two-byte code units it covers.
int lineAt(std::string_view table, int line, std::int64_t unit) {
    for (std::size_t at = 0; at < table.size() && unit >= 0; ++at) {
        if (const auto head = static_cast<unsigned char>(table[at]); head >= 128) {
            const auto form = static_cast<int>((head >> 3U) & 15U);
            line += form == 13 || form == 14  ? signedNumberIn(table.substr(at + 1))
                    : form >= 10 && form < 13 ? form - 10
                                              : 0;
            unit -= (head & 7U) + 1;
        }
    }
    return line;
}

} // namespace

PythonReader::PythonReader(symbols::Memory& memory, std::uint64_t version)
    : memory_(memory), layout_(layoutOf(version)) {}

Address PythonReader::at(Address object, std::size_t offset) {
    return memory_.load<Address>(object + offset);
}

std::string PythonReader::typeName(Address object) {
    std::string name;
    for (auto letter = at(at(object, offset::type), offset::typeName);
         name.size() < longestText && memory_.load<char>(letter) != '\0'; ++letter) {
        name += memory_.load<char>(letter);
    }
    return name;
}

std::string PythonReader::text(Address string) {
    const unsigned state = memory_.load<std::uint8_t>(string + offset::stringState);
    const unsigned width = std::min((state >> 2U) & 7U, 4U);
    const auto first = string + ((state & 64U) != 0 ? layout_.asciiText : layout_.wideText);
    std::u32string letters(std::min(at(string, offset::length), longestText), U'\0');
    for (auto from = first; char32_t& letter : letters) {
        memory_.read(from, {reinterpret_cast<char*>(&letter), width});
        letter = (letter >= 0xD800 && letter < 0xE000) || letter > 0x10FFFF ? U'\uFFFD' : letter;
        from += width;
    }
    return std::filesystem::path(letters).string();
}

// `offset` is in bytes from the code's first instruction.
Place PythonReader::placeIn(Address code, std::int64_t offset) {
    if (typeName(code) != "code") { // as in a build without the GIL
        symbols::unavailable("Python's frames are not laid out as rankdbg expects.");
    }
    const auto table = at(code, offset::lineTable);
    std::string entries(std::min(at(table, offset::length), longestLineTable), '\0');
    memory_.read(table + offset::bytes, entries);
    const auto path = text(at(code, offset::fileName));
    return {.function = text(at(code, offset::qualifiedName)),
            .file = std::string(baseName(path)),
            .line = lineAt(entries, memory_.load<int>(code + layout_.firstLine), offset / 2),
            .path = path};
}

std::vector<PythonRun> PythonReader::stack(Address runtime, int thread) {
    auto state = at(at(runtime, layout_.interpreters), layout_.threads);
    for (int links = 0; state != 0 && at(state, layout_.kernelId) != static_cast<Address>(thread); ++links) {
        state = links < mostLinks ? at(state, offset::nextThread) : 0;
    }
    auto frame = state != 0 ? at(state, layout_.frame) : 0;
    frame = frame != 0 && layout_.frameInCFrame ? at(frame, *layout_.frameInCFrame) : frame;
    std::vector<PythonRun> runs(1);
    for (int links = 0; frame != 0 && links < mostLinks; ++links, frame = at(frame, layout_.previous)) {
        const int owner = memory_.load<std::uint8_t>(frame + layout_.owner);
        const bool marksEntry = layout_.minor > 11 && owner >= firstOwnerInC;
        if (!marksEntry) {
            const auto code = at(frame, layout_.code) & ~tagBits;
            runs.back().push_back(placeIn(code, static_cast<std::int64_t>(at(frame, offset::instruction) -
                                                                          code - layout_.instructions)));
        }
        if ((marksEntry || (layout_.minor == 11 && owner != 0)) && !runs.back().empty()) {
            runs.emplace_back();
        }
    }
    std::erase(runs, PythonRun());
    return runs;
}

PythonRun PythonReader::traceback(Address exception) {
    PythonRun places;
    for (auto entry = at(exception, offset::traceback); entry != 0 && std::ssize(places) < mostLinks;
         entry = at(entry, offset::nextEntry)) {
        const auto frame = at(at(entry, offset::entryFrame), offset::frameData);
        places.push_back(
            placeIn(at(frame, layout_.code) & ~tagBits, memory_.load<int>(entry + offset::entryInstruction)));
    }
    std::ranges::reverse(places);
    return places;
}

std::string PythonReader::describe(Address exception) {
    const auto arguments = at(exception, offset::arguments);
    auto said = typeName(exception);
    for (Address index = 0; arguments != 0 && index < std::min(at(arguments, offset::length), Address{3});
         ++index) {
        if (const auto argument = at(arguments, layout_.tupleItems + index * sizeof(Address));
            typeName(argument) == "str") {
            said += ": " + text(argument);
        }
    }
    return said;
}

} // namespace rankdbg::agent
