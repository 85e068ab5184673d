// The intrinsics on strings. They take the default kind of character.

#include "values/intrinsics.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace rankdbg::values {
namespace {

using Call = const Arguments&;
using Text = std::string_view;

const Value& string(Call call, const std::string& name) {
    const Value& value = call.typed(name, {Category::Character});
    if (value.element.kind != 1) {
        invalid(fmt::format("rankdbg has no {} of character(kind={}).", call.function(), value.element.kind));
    }
    return value;
}

std::string oneString(Call call) {
    if (string(call, "string").isArray()) {
        invalid(fmt::format("{} takes one string, not an array.", call.function()));
    }
    return call["string"].bytes();
}

// `find` gives a place from 0, or npos, in the first string; the result counts from 1.
template <class Find>
Value position(Call call, const std::string& second, Find find) {
    const Value& text = string(call, "string");
    const Value& other = string(call, second);
    const auto type = call.integerResult();
    return elemental({text, other}, type,
                     [type, find, sizes = std::pair(text.elementSize(), other.elementSize())](
                         const char* const* in, char* out) {
                         type.store(out, find(Text(in[0], sizes.first), Text(in[1], sizes.second)) + 1);
                     });
}

Value search(Call call) {
    const bool back = call.isTrue("back");
    const auto& name = call.function();
    return position(call, name == "index" ? "substring" : "set", [back, name](Text text, Text sought) {
        if (name == "index") {
            return back ? text.rfind(sought) : text.find(sought);
        }
        if (name == "scan") {
            return back ? text.find_last_of(sought) : text.find_first_of(sought);
        }
        return back ? text.find_last_not_of(sought) : text.find_first_not_of(sought);
    });
}

Value adjust(Call call) {
    const Value& value = string(call, "string");
    return elemental(
        {value}, value.element,
        [left = call.function() == "adjustl", size = value.elementSize()](const char* const* in, char* out) {
            const Text text(in[0], size);
            const auto turn =
                left ? std::min(text.find_first_not_of(' '), size) : text.find_last_not_of(' ') + 1;
            std::ranges::rotate_copy(text, text.begin() + turn, out);
        });
}

Value code(Call call) {
    if (string(call, "c").element.size != 1) {
        call["c"].requirePresent();
        invalid(fmt::format("{} takes one character, as in text(1:1).", call.function()));
    }
    const auto type = call.integerResult();
    return elemental({call["c"]}, type, [type](const char* const* in, char* out) {
        type.store(out, static_cast<unsigned char>(*in[0]));
    });
}

Value character(Call call) {
    const Value& number = call.typed("i", {Category::Integer});
    return elemental({number}, Element::text(1), [type = number.element](const char* const* in, char* out) {
        if (type.load(in[0]) < 0 || type.load(in[0]) > 255) {
            unavailable(fmt::format("{} is the code of no character.", decimal(type.load(in[0]))));
        }
        *out = static_cast<char>(type.load(in[0]));
    });
}

Value repeat(Call call) {
    const auto one = oneString(call);
    const auto copies = call["ncopies"].asIndex("ncopies");
    if (copies < 0) {
        invalid("repeat takes no negative number of copies.");
    }
    requireHoldable(copies, std::ssize(one));
    std::string all;
    for (std::int64_t i = 0; i < copies && !one.empty(); ++i) {
        all += one;
    }
    return Value::text(std::move(all));
}

} // namespace

std::vector<Intrinsic> textIntrinsics() {
    return {
        {"trim", "string",
         [](Call call) {
             const auto text = oneString(call);
             return Value::text(text.substr(0, text.find_last_not_of(' ') + 1));
         }},
        {"len_trim", "string kind?",
         [](Call call) {
             return position(call, "string", [](Text text, Text) { return text.find_last_not_of(' '); });
         }},
        {"index", "string substring back? kind?", search},
        {"scan verify", "string set back? kind?", search},
        {"adjustl adjustr", "string", adjust},
        {"ichar iachar", "c kind?", code},
        {"char achar", "i", character},
        {"repeat", "string ncopies", repeat},
    };
}

} // namespace rankdbg::values
