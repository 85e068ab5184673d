// What GDB lists of a rank's memory, machine code and frames.

#include "agent/queries/queries.hpp"
#include "agent/queries/relative_listing.hpp"
#include "agent/stack/unwinding.hpp"
#include "base/json_names.hpp"
#include "base/text.hpp"

#include <fmt/core.h>

namespace rankdbg::agent {
namespace {

Task<Result<mi::Address>> addressOf(AskedRank asked, std::string expression) {
    const wire::query::Evaluate query{.expression = std::move(expression),
                                      .want = wire::query::Want::Address};
    const auto text = co_await answer(asked, query);
    co_return text.map([](const ValueText& address) -> mi::Address {
        return std::strtoull(address.value.c_str(), nullptr, 16);
    });
}

// Where code is wanted, a name is first taken for a function's, as `break` takes it.
Task<Result<mi::Address>> addressOfCode(AskedRank asked, mi::Context context, std::string expression) {
    const bool isName = std::ranges::all_of(expression, [](char c) { return isNameChar(c) || c == ':'; });
    if (isName || expression == "$pc") {
        auto asking = isName ? asked.rank.gdb().symbols.info(context, "address", expression)
                             : asked.rank.gdb().expressions.evaluate(context, expression, mi::Language::C);
        const auto said = (co_await asking).value_or("");
        const std::string_view lead = isName ? " is a function at address 0x" : "0x";
        if (const auto at = said.find(lead); at != std::string::npos) {
            co_return std::strtoull(&said[at + lead.size()], nullptr, 16);
        }
    }
    co_return co_await addressOf(asked, expression);
}

Task<Result<std::string>> list(AskedRank asked, mi::Context context, command::Examine query) {
    Result<mi::Address> address =
        fail("`x` has shown nothing on this rank to go on from. Give it an address.");
    const auto format = query.format.value_or("");
    if (query.expression && format.find('i') != std::string::npos) {
        address = co_await addressOfCode(asked, context, *query.expression);
    } else if (query.expression) {
        address = co_await addressOf(asked, *query.expression);
    } else if (const auto next = asked.rank.nextExamined()) {
        address = *next;
    }
    if (!address) {
        co_return fail(address.error());
    }
    const auto listing = co_await asked.rank.gdb().memory.examine(context, format, *address);
    co_return listing.map([&](const mi::MemoryListing& memory) {
        asked.rank.nextExamined() = memory.next;
        return memory.text;
    });
}

Task<Result<std::string>> list(AskedRank asked, mi::Context context, command::Disassemble query) {
    constexpr mi::Address longest = 65536;
    std::vector<mi::Address> range;
    for (const auto& expression : query.expressions) {
        const bool length = !range.empty() && expression.starts_with('+');
        const auto address = co_await addressOfCode(asked, context, expression.substr(length ? 1 : 0));
        if (!address) {
            co_return fail(address.error());
        }
        range.push_back(*address + (length ? range.front() : 0));
    }
    if (range.size() == 2 && range.back() - range.front() > longest) {
        co_return fail(fmt::format("The end must lie within {} bytes after the start.", longest));
    }
    const auto modifiers = query.modifiers.value_or("");
    co_return co_await asked.rank.gdb().memory.disassemble(context, modifiers, range);
}

Task<Result<std::string>> list(AskedRank asked, mi::Context context, command::Info query) {
    auto argument = query.argument.value_or("");
    const bool atAddress = query.subject == command::Subject::Line && argument.starts_with('*');
    if (query.subject == command::Subject::Symbol || atAddress) {
        const auto address = co_await addressOfCode(asked, context, argument.substr(atAddress ? 1 : 0));
        if (!address) {
            co_return fail(address.error());
        }
        argument = fmt::format("{}{:#x}", atAddress ? "*" : "", *address);
        co_await readLibraries(asked.rank.gdb(), asked.rank.libraries(), asked.rank.thread());
    }
    if (query.subject == command::Subject::Line && argument.empty()) {
        // Without an argument GDB goes on from the line that it told of last, to whichever rank.
        const auto selected = co_await asked.frame();
        const auto place = selected ? selected->stack->placeAt(selected->level) : Place();
        argument = place.path && place.line ? fmt::format("\"{}\":{}", *place.path, *place.line) : "*$pc";
    }
    const auto said = co_await asked.rank.gdb().symbols.info(context, nameOf(query.subject), argument);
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
            function = co_await asked.rank.gdb().symbols.functionStart(context.thread, address);
        }
        if ((address == 0 || function) && std::ranges::find(rows, row) == rows.end()) {
            rows.emplace_back(row);
        }
    }
    co_return join(rows, "\n");
}

} // namespace

Task<Result<ValueText>> answer(AskedRank asked, wire::query::Listing query) {
    constexpr std::size_t most = 1 << 20;
    const auto selected = co_await asked.frame();
    if (!selected) {
        co_return fail(selected.error());
    }
    auto listing =
        std::visit([&](const auto& subject) { return list(asked, selected->context, subject); }, query.of);
    auto text = co_await listing;
    if (!text) {
        co_return fail(text.error());
    }
    if (query.relative) {
        const auto* memory = std::get_if<command::Examine>(&query.of);
        *text = withoutAddresses(
            *text, memory != nullptr && memory->format.value_or("").find_first_of("ia") == std::string::npos);
    }
    co_return ValueText{.value = text->substr(0, most),
                        .cut = text->size() > most ? std::optional(true) : std::nullopt};
}

} // namespace rankdbg::agent
