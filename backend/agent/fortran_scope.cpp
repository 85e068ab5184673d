// The steps of a Fortran designator: subscripts, components and the targets of pointers.

#include "agent/fortran_scope.hpp"

#include "model/numbers.hpp"
#include "model/text.hpp"

#include <fmt/core.h>

namespace rankdbg::agent {
namespace {

// GDB keeps a stride as an unsigned count of bits, so a negative one spoils an address's top three.
constexpr mi::Address addressBits = (mi::Address{1} << 61U) - 1;

bool isPointer(const Item& item) {
    return item.type.starts_with("PTR TO -> ( ") && !item.type.starts_with("PTR TO -> ( void");
}

// "square" from "0x55 <__kinds_MOD___vtab_kinds_Square>": only the type's first letter is a capital.
std::string typeInTable(std::string_view table) {
    const auto name = table.substr(std::min(table.find("__vtab_"), table.size()));
    const auto start = std::min(name.find_first_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ"), name.size());
    return toLower(name.substr(start, name.find_first_of(".>") - start));
}

} // namespace

bool isPlainScalar(std::string_view type) {
    return (type.starts_with("integer") || type.starts_with("real") || type.starts_with("logical")) &&
           type.find(' ') == std::string_view::npos;
}

Task<Result<Item>> FortranScope::describe(std::string text) {
    const auto name = co_await typeOf(text, isPlainScalar);
    if (!name) {
        co_return fail(name.error());
    }
    const auto type = parseFortranType(*name);
    Item item{.text = std::move(text), .type = type.element};
    for (const auto& [lower, upper] : type.bounds) {
        item.axes.push_back({.first = lower});
        if (upper) {
            item.axes.back().extent = std::max<std::int64_t>(*upper - lower + 1, 0);
        }
    }
    if (type.shapeless) { // or its descriptor is optimised out, which only its value tells
        const auto value = (co_await evaluate(item.text)).value_or("");
        item.absent = value.starts_with("<not ") ? value.substr(1, value.size() - 2) : "optimized out";
    } else if (item.isArray() && !type.allocatable) {
        item.shift = co_await shiftOf(item);
    }
    co_return item;
}

// With a negative stride GDB counts an element's place from the array's lowest address, not from its start.
Task<mi::Address> FortranScope::shiftOf(Item array) {
    const Offsets origin(array.axes.size());
    mi::Address shift = 0;
    for (std::size_t i = 0; i < origin.size(); ++i) {
        auto place = origin;
        place[i] = 1;
        const auto steps = static_cast<mi::Address>(array.axes[i].extent.value_or(0) - 1);
        if (array.axes[i].extent < 2) {
            continue;
        }
        if (const auto next = co_await addressOf(array.text + subscriptsOf(array, place, true));
            next && *next > addressBits) {
            const auto first = co_await addressOf(array.text + subscriptsOf(array, origin, true));
            shift += steps * (first.value_or(0) - (*next & addressBits));
        }
    }
    co_return shift;
}

Task<Result<Item>> FortranScope::select(Item item, std::vector<Part> parts, bool follow) {
    Result<Item> now = std::move(item);
    for (auto part = parts.begin(); now && part != parts.end(); ++part) {
        const bool onward = follow || part->subscripts || part + 1 != parts.end();
        if (!part->name.empty() && now->isArray() && !now->absent) {
            now->rest.assign(part, parts.end());
            now->section = true;
            break;
        }
        if (!part->name.empty()) {
            now = co_await component(*now, part->name, onward);
        } else if (onward) {
            now = co_await target(*now);
        }
        if (now && now->absent && (part->subscripts || part + 1 != parts.end())) {
            co_return fail(fmt::format("It has no parts: it is {}.", *now->absent));
        }
        if (now && part->subscripts) {
            auto next = now->isArray() ? subscript(*now, *part->subscripts) : call(*now, *part->subscripts);
            now = co_await next;
        }
    }
    co_return now;
}

Task<Result<Axis>> FortranScope::narrow(Axis axis, std::string subscript) {
    const auto terms = splitOutside(subscript, ':');
    const auto lower = axis.first;
    const auto upper = axis.extent ? std::optional(lower + *axis.extent - 1) : std::nullopt;
    std::vector<std::optional<std::int64_t>> triplet = {lower, upper, 1};
    if (terms.empty() || terms.size() > triplet.size()) {
        co_return fail(fmt::format("\"{}\" is no subscript. Write INDEX or FIRST:LAST:STEP.", subscript));
    }
    for (std::size_t i = 0; i < terms.size(); ++i) {
        if (!terms[i].empty()) {
            const auto text = co_await translate(std::string(terms[i]));
            const auto number = co_await integer(text.value_or("0"));
            if (!text || !number) {
                co_return fail(text ? number.error() : text.error());
            }
            triplet[i] = *number;
        }
    }
    const bool fixed = terms.size() == 1;
    const auto first = *triplet[0];
    const auto last = fixed ? first : triplet[1];
    const auto step = *triplet[2];
    if (step == 0) {
        co_return fail("The step of a section cannot be 0.");
    }
    Axis narrowed{.first = first, .step = step, .fixed = fixed};
    if (last) {
        narrowed.extent = std::max<std::int64_t>((*last - first + step) / step, 0);
    }
    for (const auto index : {first, first + (narrowed.extent.value_or(1) - 1) * step}) {
        if (narrowed.extent != 0 && (index < lower || index > upper.value_or(index))) {
            co_return fail(fmt::format("The index {} is outside the bounds {}:{}.", index, lower,
                                       upper ? std::to_string(*upper) : "*"));
        }
    }
    co_return narrowed;
}

Task<Result<Item>> FortranScope::subscript(Item array, std::vector<std::string> subscripts) {
    if (subscripts.size() != array.axes.size()) {
        co_return fail(
            fmt::format("The array takes {} subscript(s), not {}.", array.axes.size(), subscripts.size()));
    }
    for (std::size_t i = 0; i < subscripts.size(); ++i) {
        const auto axis = co_await narrow(array.axes[i], subscripts[i]);
        if (!axis) {
            co_return fail(axis.error());
        }
        array.axes[i] = *axis;
    }
    array.section = true;
    if (!array.dimensions().empty()) {
        co_return array;
    }
    const Offsets nowhere;
    co_return co_await element(array, nowhere);
}

Task<Result<Item>> FortranScope::element(Item array, Offsets place) {
    Result<Item> item = Item{.text = array.text + subscriptsOf(array, place, true), .type = array.type};
    if (array.shift != 0) {
        const auto address = co_await addressOf(item->text);
        const auto pointer = workspace().scratchVariable();
        evaluate(fmt::format("{} = &({})", pointer, item->text));
        const auto mended =
            fmt::format("*(typeof({})){:#x}", pointer, (address.value_or(0) & addressBits) + array.shift);
        item = co_await standIn(mended);
    }
    if (item && !array.dynamicType.empty()) {
        item = co_await castTo(*item, array.dynamicType);
    }
    if (item && !array.rest.empty()) {
        item = co_await select(*item, array.rest, true);
    }
    if (item && item->isArray()) {
        co_return fail("Only one part of a designator can be an array. Name one element of the other.");
    }
    co_return item;
}

Task<std::vector<Component>> FortranScope::components(Item item) {
    if (item.isArray() || item.absent || !item.type.starts_with("Type ")) {
        co_return std::vector<Component>();
    }
    co_return parseComponents((co_await gdb().typeOf(how().context, item.text, true)).value_or(""));
}

Task<Result<Item>> FortranScope::component(Item owner, std::string name, bool follow) {
    Result<Item> item;
    if (isKeyword(name)) {
        const auto pointer = workspace().scratchVariable();
        evaluate(fmt::format("{} = &({})", pointer, owner.text));
        item = co_await standIn(pointer + "->" + name);
    } else {
        item = co_await describe(owner.text + '%' + name);
    }
    if (!item) {
        const auto all = co_await components(owner);
        if (all.empty() || !all.front().parent || all.front().name == name) {
            co_return fail(fmt::format("There is no component named {}.", name));
        }
        item = co_await component(owner, all.front().name);
        if (item) {
            item = co_await component(*item, name, follow);
        }
    } else if (item->type.starts_with("PTR TO -> ( character*0")) {
        item = co_await deferredString(*item, fmt::format("{}%_{}_length", owner.text, name));
    } else if (follow) {
        item = co_await target(*item);
    }
    co_return item;
}

Task<Result<Item>> FortranScope::deferredString(Item pointer, std::string length) {
    const auto address = addressIn((co_await evaluate(pointer.text)).value_or("")).value_or(0);
    const auto size = co_await integer(length);
    if (address == 0) {
        co_return Item{.absent = "not allocated"};
    }
    co_return size.map([&](std::int64_t count) {
        return Item{.text = count > 0 ? fmt::format("((*(character*)({:#x}))@{})", address, count) : "''",
                    .type = fmt::format("character*{}", count)};
    });
}

Task<Result<Item>> FortranScope::target(Item item) {
    if (!item.isArray() && item.type.starts_with("Type __class_")) {
        co_return co_await dynamicObject(item);
    }
    if (!isPointer(item)) {
        co_return item;
    }
    const auto value = co_await evaluate(item.text);
    if (!value) {
        co_return fail(value.error());
    }
    // gfortran describes an allocatable scalar just as it does a pointer. A string is mostly the former.
    if (const auto address = addressIn(*value); address.value_or(0) == 0) {
        const bool string = item.type.starts_with("PTR TO -> ( character");
        item.absent = !address ? "optimized out" : string ? "not allocated" : "not associated";
        co_return item;
    }
    co_return co_await describe("(*(" + item.text + "))");
}

Task<Result<Item>> FortranScope::dynamicObject(Item object) {
    if (object.type.starts_with("Type __class__STAR")) {
        co_return co_await unlimitedObject(object);
    }
    auto table = evaluate(object.text + "%_vptr");
    auto data = co_await component(object, "_data");
    const auto type = typeInTable((co_await table).value_or(""));
    if (!data) {
        co_return object;
    }
    if (data->absent) {
        data->absent = object.type.ends_with('a') ? "not allocated" : *data->absent;
    } else if (data->isArray()) {
        data->dynamicType = type;
    } else {
        data = co_await castTo(*data, type);
    }
    co_return data;
}

// A class(*), whose table is named after its type, as in __vtab_REAL_8_.
Task<Result<Item>> FortranScope::unlimitedObject(Item object) {
    // Not through %_data: printing that of an array aborts GDB 13.
    const auto pointer = co_await integer(fmt::format("*(integer_8 *)(loc({}))", object.text));
    if (!pointer) {
        co_return fail(pointer.error());
    }
    if (*pointer == 0) {
        co_return Item{.absent = object.type.ends_with('a') ? "not allocated" : "not associated"};
    }
    if ((co_await gdb().typeOf(how().context, object.text + "%_data")) != "PTR TO -> ( void )") {
        co_return fail("GDB cannot read an array of class(*). Look at it inside `select type`.");
    }
    const auto table = (co_await evaluate(object.text + "%_vptr")).value_or("");
    const auto name = typeInTable(table);
    const auto words = split(name, '_');
    if (table.find("<__vtab_") == std::string::npos || words.size() != 3 || !words[2].empty()) {
        const auto cast = co_await standIn(fmt::format("*(struct {}*){:#x}", name, *pointer));
        co_return cast ? cast : fail(fmt::format("The debug information lacks its type, {}.", name));
    }
    if (words[0] == "character") {
        const Item data{.text = object.text + "%_data"};
        co_return co_await deferredString(data, object.text + "%_len");
    }
    auto reading =
        words[0] == "complex" && (words[1] == "4" || words[1] == "8")
            ? standIn(fmt::format("*(_Complex {}*){:#x}", words[1] == "4" ? "float" : "double", *pointer))
            : describe(fmt::format("(*({}_{} *)({:#x}))", words[0], words[1], *pointer));
    co_return co_await reading;
}

// Where the debug information lacks the dynamic type, the declared one still reads its own part rightly.
Task<Result<Item>> FortranScope::castTo(Item item, std::string type) {
    const auto address = co_await addressOf(item.text);
    if (!address || type.empty() || item.type == "Type " + type) {
        co_return item;
    }
    const auto cast = co_await standIn(fmt::format("*(struct {}*){:#x}", type, *address));
    co_return cast.value_or(item);
}

Task<std::optional<std::string>> FortranScope::numberType(Item item) {
    const auto size = (co_await evaluate("sizeof(" + item.text + ')')).value_or("");
    const std::string_view type = item.type;
    const char kind = type.starts_with("real")                                     ? 'f'
                      : type.starts_with("complex")                                ? 'c'
                      : type.starts_with("integer") || type.starts_with("logical") ? 'i'
                                                                                   : '?';
    const bool quadruple = type == "real(kind=16)"; // as large as long double, but of another format
    co_return !quadruple && sizeOfNumber(kind + size) > 0 ? std::optional(kind + size) : std::nullopt;
}

} // namespace rankdbg::agent
