#include "agent/queries/listing_queries.hpp"

#include "agent/queries/data_queries.hpp"
#include "agent/queries/inspection.hpp"
#include "agent/queries/relative_listing.hpp"
#include "agent/stack/unwinding.hpp"
#include "base/json_names.hpp"
#include "base/text.hpp"

#include <fmt/core.h>

namespace rankdbg::agent {
namespace {

Task<Result<mi::Address>> addressOf(DebuggedRank& rank, std::string expression) {
    const wire::query::Evaluate query{.expression = std::move(expression),
                                      .want = wire::query::Want::Address};
    const auto findings = co_await inspect(rank, query);
    const Answer& answer = findings.groups.front().value;
    if (!answer.value) {
        co_return fail(answer.error.value_or("It has no address."));
    }
    co_return std::strtoull(answer.value->c_str(), nullptr, 16);
}

// Where code is wanted, a name is first taken for a function's, as `break` takes it.
Task<Result<mi::Address>> addressOfCode(DebuggedRank& rank, mi::Context context, std::string expression) {
    const bool isName = std::ranges::all_of(expression, [](char c) { return isNameChar(c) || c == ':'; });
    if (isName || expression == "$pc") {
        auto asking = isName ? rank.gdb().info(context, "address", expression)
                             : rank.gdb().evaluate(context, expression, mi::Language::C);
        const auto said = (co_await asking).value_or("");
        const std::string_view lead = isName ? " is a function at address 0x" : "0x";
        if (const auto at = said.find(lead); at != std::string::npos) {
            co_return std::strtoull(&said[at + lead.size()], nullptr, 16);
        }
    }
    co_return co_await addressOf(rank, expression);
}

Task<Result<std::string>> list(DebuggedRank& rank, mi::Context context, command::Examine query) {
    Result<mi::Address> address =
        fail("`x` has shown nothing on this rank to go on from. Give it an address.");
    const auto format = query.format.value_or("");
    if (query.expression && format.find('i') != std::string::npos) {
        address = co_await addressOfCode(rank, context, *query.expression);
    } else if (query.expression) {
        address = co_await addressOf(rank, *query.expression);
    } else if (const auto next = rank.nextExamined()) {
        address = *next;
    }
    if (!address) {
        co_return fail(address.error());
    }
    const auto listing = co_await rank.gdb().examine(context, format, *address);
    co_return listing.map([&](const mi::MemoryListing& memory) {
        rank.nextExamined() = memory.next;
        return memory.text;
    });
}

Task<Result<std::string>> list(DebuggedRank& rank, mi::Context context, command::Disassemble query) {
    constexpr mi::Address longest = 65536;
    std::vector<mi::Address> range;
    for (const auto& expression : query.expressions) {
        const bool length = !range.empty() && expression.starts_with('+');
        const auto address = co_await addressOfCode(rank, context, expression.substr(length ? 1 : 0));
        if (!address) {
            co_return fail(address.error());
        }
        range.push_back(*address + (length ? range.front() : 0));
    }
    if (range.size() == 2 && range.back() - range.front() > longest) {
        co_return fail(fmt::format("The end must lie within {} bytes after the start.", longest));
    }
    const auto modifiers = query.modifiers.value_or("");
    co_return co_await rank.gdb().disassemble(context, modifiers, range);
}

Task<Result<std::string>> list(DebuggedRank& rank, mi::Context context, command::Info query) {
    auto argument = query.argument.value_or("");
    const bool atAddress = query.subject == command::Subject::Line && argument.starts_with('*');
    if (query.subject == command::Subject::Symbol || atAddress) {
        const auto address = co_await addressOfCode(rank, context, argument.substr(atAddress ? 1 : 0));
        if (!address) {
            co_return fail(address.error());
        }
        argument = fmt::format("{}{:#x}", atAddress ? "*" : "", *address);
        co_await readLibraries(rank.gdb(), rank.libraries(), rank.thread());
    }
    if (query.subject == command::Subject::Line && argument.empty()) {
        // Without an argument GDB goes on from the line that it told of last, to whichever rank.
        const auto selected = co_await rank.selection();
        const auto place = selected ? selected->stack->placeAt(selected->level) : Place();
        argument = place.path && place.line ? fmt::format("\"{}\":{}", *place.path, *place.line) : "*$pc";
    }
    const auto said = co_await rank.gdb().info(context, nameOf(query.subject), argument);
    if (!said || query.subject != command::Subject::Line) {
        co_return said;
    }
    // GDB lists a line once for each of its processes. This rank's rows are those that its own code holds.
    std::vector<std::string> rows;
    for (const auto row : split(*said, '\n')) {
        const auto digits = row.find("address 0x");
        const auto address =
            digits == std::string_view::npos ? 0 : std::strtoull(row.substr(digits + 8).data(), nullptr, 16);
        std::optional<mi::Address> function;
        if (address != 0) {
            function = co_await rank.gdb().functionStart(context.thread, address);
        }
        if ((address == 0 || function) && std::ranges::find(rows, row) == rows.end()) {
            rows.emplace_back(row);
        }
    }
    co_return join(rows, "\n");
}

// Whether the path ends in that name, in whole parts.
bool isFile(std::string_view path, const std::string& name) {
    return path == name || path.ends_with('/' + name);
}

} // namespace

Task<wire::Findings> inspect(DebuggedRank& rank, wire::query::Listing query) {
    constexpr std::size_t most = 1 << 20;
    const auto selected = co_await rank.selection();
    if (!selected) {
        co_return failure(rank, selected.error());
    }
    auto listing =
        std::visit([&](const auto& subject) { return list(rank, selected->context, subject); }, query.of);
    auto text = co_await listing;
    if (!text) {
        co_return failure(rank, text.error());
    }
    if (query.relative) {
        const auto* memory = std::get_if<command::Examine>(&query.of);
        *text = withoutAddresses(
            *text, memory != nullptr && memory->format.value_or("").find_first_of("ia") == std::string::npos);
    }
    co_return findingsOf(rank.rank(), {.value = text->substr(0, most),
                                       .cut = text->size() > most ? std::optional(true) : std::nullopt});
}

Task<wire::Findings> inspect(DebuggedRank& rank, wire::query::ListLibraries /*query*/) {
    wire::Findings findings{.names = rank.libraries().paths()};
    co_return findings;
}

Task<wire::Findings> inspect(DebuggedRank& rank, command::BreakMatching query) {
    auto functions = co_await rank.gdb().functionsMatching(rank.thread(), query.pattern);
    if (!functions) {
        co_return failure(rank, functions.error());
    }
    // GDB calls a module's procedure module::name, but its author would write ^name.
    if (query.pattern.starts_with('^')) {
        const auto pattern = "::" + query.pattern.substr(1);
        const auto inModules = co_await rank.gdb().functionsMatching(rank.thread(), pattern);
        for (const auto& function : inModules.value_or(std::vector<mi::Symbol>())) {
            if (isFortran({.file = function.place.path})) {
                functions->push_back(function);
            }
        }
    }
    wire::Findings findings;
    for (const auto& [name, place] : *functions) {
        const auto path = place.path.value_or("");
        const bool wanted = query.file ? isFile(path, *query.file)
                                       : !path.starts_with("/usr/include/") && !path.starts_with("/usr/lib/");
        // Not what the compiler added, such as gfortran's main() and __copy_TYPE, or g++'s initialisers.
        const bool artificial = name.starts_with("__") || name.find("::__") != std::string::npos ||
                                name.starts_with("_GLOBAL_") || (name == "main" && isFortran({.file = path}));
        if (wanted && !artificial) {
            const auto file = baseName(path);
            const bool plain = file.find_first_of(" \t:,'()") == std::string_view::npos;
            findings.names.push_back(fmt::format("{0}{1}{0}:{2}", plain ? "" : "\"", file, name));
        }
    }
    co_return findings;
}

} // namespace rankdbg::agent
