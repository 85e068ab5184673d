// A damaged program gets errors, and never crashes or hangs the agent.
#include "support/sandbox.hpp"
#include "values/fake_frame.hpp"

#include <fstream>
#include <gmock/gmock.h>
#include <random>
#include <sstream>

namespace rankdbg::test {
namespace {

// Where the debug information lies in the file: from its first section to the end of its last.
std::pair<std::size_t, std::size_t> debugRangeOf(const symbols::ElfFile& file) {
    std::size_t names = 0;
    elf_getshdrstrndx(file.raw(), &names);
    std::pair<std::size_t, std::size_t> range;
    for (Elf_Scn* section = nullptr; (section = elf_nextscn(file.raw(), section)) != nullptr;) {
        GElf_Shdr header;
        gelf_getshdr(section, &header);
        const std::string_view name = elf_strptr(file.raw(), names, header.sh_name);
        if (name == ".debug_info" || name == ".debug_abbrev") {
            range = {range.first == 0 ? header.sh_offset : range.first, header.sh_offset + header.sh_size};
        }
    }
    return range;
}

// How many of the frame's variables have a value.
int readAll(const std::string& path, symbols::Address pc, char filling) {
    FakeFrame frame(path, pc);
    frame.memory->filling = filling;
    int read = 0;
    auto objects = frame.objects();
    for (const auto& local : objects.scope().locals()) {
        read +=
            symbols::attempt([&] { return values::Printer(objects).print(objects.valueOf(local.symbol)); })
                ? 1
                : 0;
    }
    for (const char* expression :
         {"boxes(1)%items(1)", "step + two_pi", "solver::u", "factorial(1)", "nothing"}) {
        frame.print(expression);
    }
    return read;
}

TEST(Damaged, DebugInformationGetsErrors) {
    const Sandbox sandbox;
    const auto file = symbols::ElfFile::open(program("objects")).value();
    const auto pc = file->symbolNamed("__solver_MOD_kernel").value().address + 100;
    const auto [first, end] = debugRangeOf(*file);
    std::ostringstream whole;
    whole << std::ifstream(program("objects")).rdbuf();
    const int intact = readAll(program("objects"), pc, 0);
    ASSERT_GE(intact, 8);

    std::mt19937 random(1); // NOLINT(cert-msc32-c,cert-msc51-cpp)
    int harmed = 0;
    for (int round = 0; round < 400; ++round) {
        auto bytes = whole.str();
        const bool anywhere = round % 8 == 0;
        for (int count = anywhere ? 200 : 1 + round % 30; count > 0; --count) {
            bytes[anywhere ? random() % bytes.size() : first + random() % (end - first)] =
                static_cast<char>(random());
        }
        bytes.resize(round % 50 == 0 ? random() % bytes.size() : bytes.size());
        const auto path = sandbox.write("damaged" + std::to_string(round), bytes);
        harmed += readAll(path, pc, round % 2 == 0 ? '\0' : '\1') < intact ? 1 : 0;
    }
    EXPECT_GT(harmed, 100) << "the damage must reach what is read";
    EXPECT_THAT(symbols::Binary::open(sandbox.write("text", "no program")).error().message,
                testing::HasSubstr("is not an ELF file"));
}

} // namespace
} // namespace rankdbg::test
