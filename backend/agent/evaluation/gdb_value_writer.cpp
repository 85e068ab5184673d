#include "agent/evaluation/gdb_value_writer.hpp"

#include "agent/evaluation/c_containers.hpp"
#include "base/numbers.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace rankdbg::agent {
namespace {

bool isTooLarge(const Result<std::string>& value) {
    return (value ? *value : value.error().message).find("more than max-value-size") != std::string::npos;
}

// GDB's limit holds for each level by itself, so it would print 200 vectors of 200 vectors of 200.
bool isNestedVector(std::string_view className) {
    constexpr std::string_view vector = "std::vector<";
    return className.starts_with(vector) && className.substr(vector.size()).starts_with(vector);
}

} // namespace

Task<Result<std::string>> GdbValueWriter::probe(const std::string& text) {
    gdb_.expressions.allowCalls(false);
    return gdb_.expressions.evaluate(context_, text);
}

Task<Result<std::string>> GdbValueWriter::writeOnce(std::string text, bool calls) {
    gdb_.expressions.allowCalls(calls);
    co_return (co_await gdb_.expressions.show(context_, std::move(text), format_))
        .and_then(withPrinterFailure);
}

Task<Result<std::string>> GdbValueWriter::write(std::string text, std::string className) {
    --budget_;
    const bool nested = isNestedVector(className);
    if (!nested) {
        auto value = co_await writeOnce(text, false);
        if (value && !format_ && needsPromptsForm(*value)) {
            gdb_.expressions.allowCalls(false);
            const auto fuller =
                (co_await gdb_.expressions.show(context_, text, {}, true)).and_then(withPrinterFailure);
            value = withoutTablePointers(fuller && !isTooLarge(fuller) ? *fuller : *value);
        }
        if (!isTooLarge(value)) {
            budget_ -= static_cast<int>(std::ranges::count(value.value_or(""), ','));
            co_return value;
        }
    }
    std::optional<Elements> elements;
    if (const auto sides = splitOutside(text, '@');
        sides.size() == 2) { // only a GDB without Python leaves one
        const auto count = co_await countInGdb(gdb_, context_, std::string(sides[1]));
        elements = Elements{fmt::format("(&({}))", sides[0]), count.value_or(-1)};
    } else {
        elements = co_await elementsOf('(' + text + ')', true);
    }
    auto writing = elements ? writeElements(*elements) : nested ? writeOnce(text, false) : writeMembers(text);
    co_return co_await writing;
}

Task<std::string> GdbValueWriter::writePart(std::string text, std::string className) {
    const auto value = co_await write(std::move(text), std::move(className));
    co_return value ? *value : "<error: " + value.error().message + '>';
}

Task<std::optional<GdbValueWriter::Elements>> GdbValueWriter::elementsOf(std::string text, bool orContainer) {
    auto found = co_await elementsOfArray(gdb_, context_, text);
    if (!found && orContainer) {
        found = co_await elementsOfContainer(gdb_, context_, text);
    }
    co_return found ? std::optional(Elements{found->base, found->count.value_or(0)}) : std::nullopt;
}

// As many as the budget allows, from one command. None if the elements are not numbers.
Task<std::vector<std::string>> GdbValueWriter::firstNumbers(Elements elements) {
    std::vector<std::string> numbers;
    const auto wanted = std::min<std::int64_t>({elements.count, budget_ + 1, usualBudget});
    const auto first = (co_await probe(elements.base + "[0]")).value_or("");
    if (format_ || wanted < 1 || !parseNumber(first)) {
        co_return numbers;
    }
    std::optional<char> letter;
    if (first.ends_with('\'')) { // GDB would write characters as a string
        const auto type =
            (co_await gdb_.expressions.typeOf(context_, elements.base + "[0]", true)).value_or("");
        letter = type.find("unsigned") == std::string::npos ? 'd' : 'u';
    }
    gdb_.expressions.allowCalls(false);
    const auto shown =
        co_await gdb_.expressions.show(context_, fmt::format("{}[0]@{}", elements.base, wanted), letter);
    const auto list = shown && shown->text.starts_with('{') ? shown->text : "{}";
    for (const auto run : split(std::string_view(list).substr(1, list.size() - 2), ',')) {
        const auto [number, repeats] = splitWord(run); // 7 <repeats 30 times>
        const auto times = parseInt(splitWord(splitWord(repeats).second).first).value_or(1);
        numbers.insert(numbers.end(), static_cast<std::size_t>(times), std::string(number));
    }
    budget_ -= static_cast<int>(numbers.size());
    co_return numbers;
}

Task<Result<std::string>> GdbValueWriter::writeElements(Elements elements) {
    constexpr std::int64_t most = std::int64_t{1} << 44U;
    if (elements.count < 0 || elements.count > most) {
        co_return fail("Its size makes no sense: it is not initialised yet, or has been overwritten.");
    }
    if (elements.count == 0) {
        co_return "{}";
    }
    const auto first = elements.base + "[0]";
    if (const auto byte = co_await probe("*(char*)&" + first); !byte) {
        co_return byte;
    }
    const auto inner = co_await elementsOf(first, false);
    std::vector<std::string> parts;
    if (!inner) {
        parts = co_await firstNumbers(elements);
    }
    auto className = (co_await gdb_.expressions.typeOf(context_, first, true)).value_or("");
    className.erase(0, std::min(className.find("std::"), className.find('\n')));
    while (budget_ >= 0 && std::ssize(parts) < elements.count) {
        const auto element = fmt::format("{}[{}]", elements.base, parts.size());
        if (inner) {
            const Elements row{element + inner->base.substr(first.size()), inner->count};
            const auto written = co_await writeElements(row);
            parts.push_back(written ? *written : "<error: " + written.error().message + '>');
        } else {
            const auto written = co_await writePart(element, className);
            parts.push_back(written);
        }
    }
    const bool innerCut = inner && !parts.empty() && answerForGdbValue(parts.back()).cut;
    if (std::ssize(parts) < elements.count && !innerCut) {
        parts.emplace_back("...");
    }
    co_return '{' + join(parts, ", ") + '}';
}

// Of a structure that is too large to be read whole.
Task<Result<std::string>> GdbValueWriter::writeMembers(std::string text) {
    const std::vector<int> top;
    const auto members = co_await gdb_.members.page(context_, std::move(text), top, 0, usualBudget);
    if (!members) {
        co_return fail(members.error());
    }
    std::vector<std::string> parts;
    for (const auto& member : *members) {
        std::string value = "...";
        if (budget_ > 0 || !member.expandable) {
            value = co_await writePart(member.expression, member.type);
        }
        parts.push_back(member.name + " = " + value);
    }
    co_return '{' + join(parts, ", ") + '}';
}

} // namespace rankdbg::agent
