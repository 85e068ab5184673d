// The compiler is the judge: generated programs write their expressions' values, and the debugger must agree.
// docs/testing.md has the settings for a longer run.
#include "base/text.hpp"
#include "support/debugger.hpp"
#include "values/generated/programs.hpp"
#include "values/numbers.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <span>

namespace rankdbg::test {
namespace {

std::string setting(const char* name, const char* otherwise) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : otherwise;
}

struct Said {
    std::string expression;
    std::string type;
    std::string value;
};

// The characters of the string at the front, which is 'ab' or a row such as 'ab', ' ' <repeats 11 times>.
std::string takeString(std::string_view& text, std::size_t length) {
    std::string whole;
    do {
        std::string part;
        text.remove_prefix(std::min(text.find('\''), text.size() - 1) + 1);
        for (; !text.empty() && text[0] != '\''; text.remove_prefix(1)) {
            text.remove_prefix(text[0] == '\\' ? 1 : 0);
            part += text[0];
        }
        text.remove_prefix(text.empty() ? 0 : 1);
        const bool repeats = text.starts_with(" <repeats ");
        whole += repeats ? std::string(std::stoul(std::string(text.substr(10))), part[0]) : part;
    } while (whole.size() < length && !text.empty());
    return whole;
}

Words scalarsIn(std::string_view value, std::optional<std::size_t> stringLength) {
    Words found;
    while (stringLength && value.find('\'') != std::string_view::npos) {
        found.push_back(takeString(value, *stringLength));
    }
    for (std::size_t at = 0;
         !stringLength && (at = value.find_first_not_of("(), ", at)) != std::string_view::npos;) {
        const auto end = std::min(value.find_first_of("(), ", at), value.size());
        found.emplace_back(value.substr(at, end - at));
        at = end;
    }
    return found;
}

// As a number of that kind: the program writes more digits than the debugger does.
values::Quad numberOf(const std::string& text, int kind) {
    std::array<char, sizeof(values::Quad)> bytes{};
    values::parseReal(text, kind, bytes.data());
    return values::withReal(
        kind, [&](auto zero) { return values::Quad{loadNumber<decltype(zero)>(bytes.data())}; });
}

// `line` is what the program wrote. The type is as `whatis` gives it, with its bounds.
bool agrees(const Said& said, std::string_view line) {
    const auto fields = split(line, '|');
    const auto header = split(trim(fields[0]), ' ');
    const int kind = parseInt(header.at(1)).value_or(0);
    const bool text = header[0] == "character";
    const auto type = fmt::format("{}({}={})", header[0], text ? "len" : "kind", kind);
    const auto bounds = trim(std::string_view(said.type).substr(std::min(type.size(), said.type.size())));
    Words extents;
    for (const auto along : split(bounds.empty() ? bounds : bounds.substr(1, bounds.size() - 2), ',')) {
        const auto ends = split(along, ':');
        const int lower = ends.size() > 1 ? parseInt(ends.front()).value_or(0) : 1;
        extents.push_back(std::to_string(parseInt(ends.back()).value_or(0) - lower + 1));
    }
    const auto scalars = scalarsIn(said.value, text ? std::optional<std::size_t>(kind) : std::nullopt);
    const auto same = [&](const std::string& ours, std::string_view theirs) {
        if (header[0] == "real" || header[0] == "complex") {
            return numberOf(ours, kind) == numberOf(std::string(theirs), kind);
        }
        return header[0] == "logical" ? ours == (theirs == "T" ? ".TRUE." : ".FALSE.") : ours == theirs;
    };
    return said.type.starts_with(type) && std::ranges::equal(extents, std::span(header).subspan(2)) &&
           std::ranges::equal(scalars, std::span(fields).subspan(1), same);
}

std::vector<Said> askDebugger(const Sandbox& sandbox, const Batch& batch) {
    Debugger job(sandbox, {"--batch", "-n", "1", "./generated"});
    job.start();
    job.must("break checkpoint");
    std::vector<Said> all;
    for (const auto& expressions : batch.expressions) {
        job.go("continue");
        job.must("up");
        for (const auto& expression : expressions) {
            const auto type = summary(job.run("whatis " + expression));
            all.push_back({expression, type.substr(3), job.print(expression).substr(3)});
        }
    }
    job.go("continue");
    return all;
}

TEST(Generated, ProgramsAgreeWithTheCompiler) {
    constexpr int expressionsEach = 12;
    const int programs = std::stoi(setting("RANKDBG_GENERATED_PROGRAMS", "40"));
    const int firstSeed = std::stoi(setting("RANKDBG_GENERATED_SEED", "1"));
    const auto compiler = setting("RANKDBG_GENERATED_COMPILER", "mpif90 -g -O0 -ffree-line-length-none");
    const bool mayRefuse = !setting("RANKDBG_GENERATED_MAY_REFUSE", "").empty();
    int right = 0;
    int refused = 0;
    for (int seed = firstSeed, size = 0; seed < firstSeed + programs; seed += size) {
        size = std::min(40, firstSeed + programs - seed);
        const auto batch = generateBatch(static_cast<unsigned>(seed), size, expressionsEach);
        const Sandbox sandbox;
        auto command = compiler + " -w -o generated";
        for (const auto& [name, text] : batch.files) {
            sandbox.write(name, text);
            command += ' ' + name;
        }
        const auto built =
            io::capture(sandbox.command({"sh", "-c", command}), std::chrono::minutes(5)).value();
        ASSERT_TRUE(built.exit.clean()) << "from seed " << seed << '\n' << built.err.substr(0, 4000);
        const auto said = askDebugger(sandbox, batch);
        const auto expected = sandbox.read("expected");
        const auto lines = split(expected, '\n');
        ASSERT_EQ(lines.size(), said.size() + 1) << "from seed " << seed;
        for (std::size_t i = 0; i < said.size(); ++i) {
            const bool refuses = said[i].value.starts_with("error: ") ||
                                 said[i].value.find("<optimized out>") != std::string::npos;
            const bool same = !refuses && agrees(said[i], lines[i]);
            right += same ? 1 : 0;
            refused += refuses ? 1 : 0;
            EXPECT_TRUE(same || (refuses && mayRefuse))
                << fmt::format("seed {}: {}\n  debugger: {} {}\n  compiler: {}",
                               static_cast<std::size_t>(seed) + i / expressionsEach, said[i].expression,
                               said[i].type, said[i].value, lines[i]);
        }
    }
    fmt::print("Of {} expressions, {} agree and {} are refused.\n", programs * expressionsEach, right,
               refused);
    EXPECT_GT(right, 0);
}

} // namespace
} // namespace rankdbg::test
