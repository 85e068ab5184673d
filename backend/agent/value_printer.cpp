#include "agent/value_printer.hpp"

#include "agent/array_reader.hpp"
#include "model/numbers.hpp"
#include "model/text.hpp"

#include <fmt/core.h>

namespace rankdbg::agent {
namespace {

// "((1, 2) (3, 4))" or "{{1, 2}, {3, 4}}", from the first elements in the order of memory.
std::string nest(const std::vector<std::string>& elements, std::vector<std::int64_t> shape, bool fortran) {
    if (!fortran) {
        std::ranges::reverse(shape);
    }
    const char open = fortran ? '(' : '{';
    const char close = fortran ? ')' : '}';
    std::string text(shape.size(), open);
    for (std::size_t i = 0; i < elements.size(); ++i) {
        std::size_t ended = 0;
        for (auto number = static_cast<std::int64_t>(i); i > 0 && number % shape[ended] == 0; ++ended) {
            number /= shape[ended];
        }
        text += i == 0 ? ""
                       : std::string(ended, close) + (fortran && ended > 0 ? " " : ", ") +
                             std::string(ended, open);
        text += elements[i];
    }
    const bool cut = std::ssize(elements) < elementCount(shape);
    return text + (!cut ? "" : elements.empty() ? "..." : ", ...") + std::string(shape.size(), close);
}

// `_vptr.Base = 0x55 <vtable for Derived+16>, ` is not the user's, and keeps equal objects from merging.
std::string withoutTablePointers(std::string value) {
    for (auto at = value.find("{_vptr."); at != std::string::npos; at = value.find("{_vptr.", at + 1)) {
        const auto table = value.find(" <vtable for ", at);
        const auto end = value.find('>', value.find('+', table));
        if (end != std::string::npos && value.find_first_of(",}", at) > table) { // a damaged one stays
            value.erase(at + 1, end - at + (value[end + 1] == ',' ? 2 : 0));
        }
    }
    return value;
}

bool isTooLarge(const Result<std::string>& value) {
    return (value ? *value : value.error().message).find("more than max-value-size") != std::string::npos;
}

} // namespace

Answer valueAnswer(std::string value) {
    const auto first = value.find_first_of("{\"'");
    const bool aggregate =
        first != std::string::npos && value[first] == '{' && value.find("} 0x") == value.npos;
    const bool pointer = value.starts_with("0x") && value != "0x0" && first == std::string::npos;
    const bool cut = isCut(value);
    return {.value = std::move(value),
            .cut = cut ? std::optional(true) : std::nullopt,
            .expandable = aggregate || pointer ? std::optional(true) : std::nullopt};
}

bool isArtificial(std::string_view fortranName) {
    return fortranName.starts_with('_') || fortranName.find('.') != std::string_view::npos;
}

Task<Answer> ValuePrinter::answer(Result<Item> item) {
    if (!item) {
        co_return Answer::failure(item.error().message);
    }
    auto value = co_await print(*item);
    if (!value) {
        co_return Answer::failure(value.error().message);
    }
    auto answer = valueAnswer(std::move(*value));
    if (fortran_ != nullptr || scope_.how().format) {
        const bool parts = !item->absent && (item->isArray() || item->type.starts_with("Type "));
        answer.expandable = parts ? std::optional(true) : std::nullopt;
    }
    co_return answer;
}

Task<Result<std::string>> ValuePrinter::print(Item item) {
    --budget_;
    if (item.absent) {
        co_return '<' + *item.absent + '>';
    }
    auto printing = item.isArray()                   ? printArray(item)
                    : fortran_ == nullptr            ? printC(item.text)
                    : item.type.starts_with("Type ") ? printDerived(item)
                                                     : scope_.print(item.text);
    co_return co_await printing;
}

Task<std::string> ValuePrinter::printPart(Result<Item> part) {
    auto value = part.map([](const Item&) { return std::string(); });
    if (part) {
        value = co_await print(*part);
    }
    co_return value ? *value : "<error: " + value.error().message + '>';
}

Task<Result<std::string>> ValuePrinter::printC(std::string text) {
    // GDB's limit holds for each level by itself, so it would print 200 vectors of 200 vectors of 200.
    const auto always = [](std::string_view) { return true; }; // only its kind matters here
    const auto type = (co_await scope_.typeOf(text, always)).value_or("");
    const auto vector = type.find("std::vector<");
    const bool nested = vector <= 6 && type.substr(vector + 12).starts_with("std::vector<");
    if (type.ends_with('&') || type.find("(&)[") != std::string::npos) { // MI gives a reference's address
        text = "*&(" + text + ')';
    }
    Result<std::string> value = fail("");
    if (!nested) {
        value = co_await scope_.print(text);
        if (value && value->find("_vptr.") != std::string::npos && !scope_.how().format) {
            scope_.gdb().allowCalls(false); // so that nothing happens twice
            const auto dynamic =
                co_await scope_.gdb().evaluateFormatted(scope_.how().context, text, std::nullopt);
            value = withoutTablePointers(dynamic.value_or(*value));
        }
        budget_ -= static_cast<int>(std::ranges::count(value.value_or(""), ','));
    }
    if (!nested && !isTooLarge(value)) {
        co_return value;
    }
    const auto array = co_await scope_.findArray(text);
    if (!array) {
        co_return fail(array.error());
    }
    auto printing = array->isArray() ? printArray(*array) : nested ? scope_.print(text) : printMembers(text);
    co_return co_await printing;
}

// Of a structure that is too large to be read whole.
Task<Result<std::string>> ValuePrinter::printMembers(std::string text) {
    const std::vector<int> top;
    const auto members = co_await scope_.gdb().children(scope_.how().context, text, top, 0, usualBudget);
    if (!members) {
        co_return fail(members.error());
    }
    std::vector<std::string> parts;
    for (const auto& member : *members) {
        const Item item{.text = member.expression};
        std::string value = "...";
        if (budget_ > 0 || !member.expandable) {
            value = co_await printPart(item);
        }
        parts.push_back(member.name + " = " + value);
    }
    co_return '{' + join(parts, ", ") + '}';
}

Task<Result<std::string>> ValuePrinter::printDerived(Item item) {
    const auto components = co_await fortran_->components(item);
    if (std::ranges::all_of(components, &Component::plain) || item.type.starts_with("Type __class_")) {
        budget_ -= static_cast<int>(components.size());
        co_return co_await scope_.print(item.text);
    }
    std::vector<std::string> parts;
    for (const auto& component : components) {
        if (isArtificial(component.name)) {
            continue;
        }
        std::string value = "...";
        if (budget_ > 0 || component.plain) {
            const auto own = co_await fortran_->component(item, component.name, false);
            auto part = own;
            if (own) {
                part = co_await fortran_->target(*own);
            }
            // A link to another structure stays an address, or a ring would be printed over and over.
            const bool link = part && !part->absent && own->type.starts_with("PTR TO -> ( Type ");
            value = co_await printPart(link ? own : part);
            value.erase(0, link ? std::min(value.find("0x"), value.size()) : 0);
        }
        parts.push_back(component.name + " = " + value);
    }
    co_return "( " + join(parts, ", ") + " )";
}

Task<Result<std::string>> ValuePrinter::printArray(Item array) {
    constexpr std::int64_t mostForGdb = 32768;
    const auto shape = array.shape();
    if (!shape) {
        co_return fail(shape.error());
    }
    const bool fortran = fortran_ != nullptr;
    const auto count = elementCount(*shape);
    const auto layout = co_await layoutOf(scope_, array);
    const bool backwards =
        layout && std::ranges::any_of(layout->dimensions, [](const auto& along) { return along.stride < 0; });
    // GDB folds repeated elements, so that more arrays are shown whole and can merge.
    if (fortran && !array.section && !backwards && !array.type.starts_with("Type ") && count <= mostForGdb &&
        (count <= budget_ || budget_ > usualBudget / 2)) {
        if (auto value = co_await scope_.print(array.text); !isTooLarge(value)) {
            budget_ -= static_cast<int>(std::ranges::count(value.value_or(""), ','));
            co_return value;
        }
    }
    std::vector<std::string> elements;
    if (layout && !scope_.how().format && !array.type.starts_with("logical") && array.rest.empty()) {
        ArrayReader reader(*layout, scope_);
        const auto bytes = co_await reader.read(0, std::clamp<std::int64_t>(budget_ + 1, 0, count));
        if (!bytes) {
            co_return bytes;
        }
        for (std::size_t at = 0; at < bytes->size(); at += sizeOfNumber(layout->dtype), --budget_) {
            elements.push_back(formatNumber(layout->dtype, bytes->data() + at));
        }
    }
    while (budget_ >= 0 && std::ssize(elements) < count) {
        const auto element = co_await scope_.element(array, offsetsOf(std::ssize(elements), *shape, fortran));
        if (!element) {
            co_return fail(element.error());
        }
        const auto value = co_await printPart(element);
        elements.push_back(value);
    }
    co_return nest(elements, *shape, fortran);
}

} // namespace rankdbg::agent
