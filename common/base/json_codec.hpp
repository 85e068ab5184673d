// JSON for every type that BOOST_DESCRIBE lists. Slow to compile: include it in .cpp files only.
//
// Fields are snake_case and enumerators kebab-case. An empty optional is left out, and a field that is
// missing keeps its default. A member whose type has flatJson puts its fields into its owner's object.
// A variant is the object of its alternative, with that alternative's `name` under a tag key. If its
// alternatives have flatJson, the key is the member's own, and their fields go into the owner's object. A
// Result is the fields of its value, or `error` and `error_kind`.
#pragma once

#include "base/groups.hpp"
#include "base/json_names.hpp"
#include "base/text.hpp"

#include <boost/describe/members.hpp>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <variant>

namespace rankdbg::codec {

using Json = nlohmann::ordered_json;

template <class T>
concept Flat = T::flatJson;
template <class T>
using Members = boost::describe::describe_members<T, boost::describe::mod_public>;
template <class T, template <class...> class Template>
inline constexpr bool isA = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool isA<Template<Arguments...>, Template> = true;

template <class T>
concept FlatVariant = isA<T, std::variant> && Flat<std::variant_alternative_t<0, T>>;

template <class T>
Json write(const T& value);
template <class T>
void read(const Json& json, T& value);
template <class T>
void writeFields(Json& object, const Result<T>& value);
template <class T>
void readFields(const Json& object, Result<T>& value);
template <class... Alternatives>
void readTagged(const Json& object, std::variant<Alternatives...>& value, const char* tag);

template <class T>
void writeFields(Json& object, const T& value) {
    boost::mp11::mp_for_each<Members<T>>([&](auto member) {
        const auto& field = value.*member.pointer;
        using Field = std::remove_cvref_t<decltype(field)>;
        static const std::string key = separateWords(member.name, '_');
        if constexpr (Flat<Field>) {
            writeFields(object, field);
        } else if constexpr (FlatVariant<Field>) {
            std::visit(
                [&](const auto& alternative) {
                    object[key] = alternative.name;
                    writeFields(object, alternative);
                },
                field);
        } else if constexpr (isA<Field, std::optional>) {
            if (field) {
                object[key] = write(*field);
            }
        } else {
            object[key] = write(field);
        }
    });
}

template <class T>
void writeFields(Json& object, const Result<T>& value) {
    if (value) {
        writeFields(object, *value);
    } else {
        object["error"] = value.error().message;
        object["error_kind"] = nameOf(value.error().kind);
    }
}

template <class... Alternatives>
Json writeTagged(const std::variant<Alternatives...>& value, const char* tag) {
    Json object = Json::object();
    std::visit(
        [&](const auto& alternative) {
            object[tag] = alternative.name;
            writeFields(object, alternative);
        },
        value);
    return object;
}

template <class T>
Json write(const T& value) {
    if constexpr (std::is_same_v<T, RankSet>) {
        return value.toString();
    } else if constexpr (std::is_enum_v<T>) {
        return nameOf(value);
    } else if constexpr (isA<T, Id>) {
        return value.value;
    } else if constexpr (isA<T, std::vector>) {
        Json array = Json::array();
        for (const auto& element : value) {
            array.push_back(write(element));
        }
        return array;
    } else if constexpr (isA<T, Group>) {
        Json object = Json::object();
        object["ranks"] = value.ranks.toString();
        writeFields(object, value.value);
        return object;
    } else if constexpr (isA<T, std::variant>) {
        return writeTagged(value, "type");
    } else if constexpr (boost::describe::has_describe_members<T>::value) {
        Json object = Json::object();
        writeFields(object, value);
        return object;
    } else {
        return value;
    }
}

template <class T>
void readFields(const Json& object, T& value) {
    if (!object.is_object()) {
        throw std::invalid_argument("expected an object");
    }
    boost::mp11::mp_for_each<Members<T>>([&](auto member) {
        auto& field = value.*member.pointer;
        static const std::string key = separateWords(member.name, '_');
        if constexpr (Flat<std::remove_cvref_t<decltype(field)>>) {
            readFields(object, field);
        } else if constexpr (FlatVariant<std::remove_cvref_t<decltype(field)>>) {
            if (object.contains(key)) {
                readTagged(object, field, key.c_str());
            }
        } else if (const auto found = object.find(key); found != object.end() && !found->is_null()) {
            try {
                read(*found, field);
            } catch (const std::exception& error) {
                throw std::invalid_argument("\"" + key + "\": " + error.what());
            }
        }
    });
}

template <class T>
void readFields(const Json& object, Result<T>& value) {
    if (const auto error = object.find("error"); error != object.end()) {
        const auto kind = enumNamed<ErrorKind>(object.value("error_kind", ""));
        value = fail(kind.value_or(ErrorKind::Failed), error->get<std::string>());
    } else {
        readFields(object, *value);
    }
}

template <class... Alternatives>
void readTagged(const Json& object, std::variant<Alternatives...>& value, const char* tag) {
    const auto name = object.at(tag).template get<std::string>();
    const auto tryOne = [&]<class Alternative>(Alternative* /*type*/) {
        if (name == Alternative::name) {
            readFields(object, value.template emplace<Alternative>());
        }
        return name == Alternative::name;
    };
    if (!(tryOne(static_cast<Alternatives*>(nullptr)) || ...)) {
        throw std::invalid_argument("unknown " + std::string(tag) + " \"" + name + "\"." +
                                    suggest(name, {std::string(Alternatives::name)...}));
    }
}

template <class T>
void read(const Json& json, T& value) {
    if constexpr (std::is_same_v<T, ErrorKind>) { // later releases add kinds
        value = enumNamed<ErrorKind>(json.get<std::string>()).value_or(ErrorKind::Failed);
    } else if constexpr (std::is_same_v<T, RankSet>) {
        auto ranks = RankSet::parse(json.get<std::string>());
        if (!ranks) {
            throw std::invalid_argument(ranks.error().message);
        }
        value = std::move(*ranks);
    } else if constexpr (std::is_enum_v<T>) {
        const auto named = enumNamed<T>(json.get<std::string>());
        if (!named) {
            throw std::invalid_argument("unknown value " + json.dump());
        }
        value = *named;
    } else if constexpr (isA<T, Id>) {
        read(json, value.value);
    } else if constexpr (std::is_same_v<T, int>) {
        // The library would cut 41.5 to 41, and 4294967297 to 1.
        if (!json.is_number_integer() || json != json.get_to(value)) {
            throw std::invalid_argument("expected a whole number of at most 32 bits");
        }
    } else if constexpr (isA<T, std::optional>) {
        read(json, value.emplace());
    } else if constexpr (isA<T, std::vector>) {
        value.clear();
        for (const auto& element : json.get_ref<const Json::array_t&>()) {
            read(element, value.emplace_back());
        }
    } else if constexpr (isA<T, Group>) {
        read(json.at("ranks"), value.ranks);
        readFields(json, value.value);
    } else if constexpr (isA<T, std::variant>) {
        readTagged(json, value, "type");
    } else if constexpr (boost::describe::has_describe_members<T>::value) {
        readFields(json, value);
    } else {
        json.get_to(value);
    }
}

// One line, without its newline. Bytes that are not UTF-8 become U+FFFD.
inline std::string toLine(const Json& json) {
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

template <class T>
Result<T> fromLine(std::string_view line) {
    try {
        T value;
        read(Json::parse(line), value);
        return value;
    } catch (const std::exception& error) {
        return fail(error.what());
    }
}

// MessagePack, for between our own programs: it carries any bytes, as paths and output may hold.
template <class T>
std::string pack(const T& value) {
    std::string bytes;
    Json::to_msgpack(write(value), bytes);
    return bytes;
}

template <class T>
Result<T> unpack(std::string_view bytes) {
    try {
        T value;
        read(Json::from_msgpack(bytes), value);
        return value;
    } catch (const std::exception& error) {
        return fail(error.what());
    }
}

} // namespace rankdbg::codec
