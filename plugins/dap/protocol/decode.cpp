#include "dap/protocol/codec.hpp"

#include "base/text.hpp"

#include <boost/describe/members.hpp>
#include <boost/mp11/algorithm.hpp>
#include <nlohmann/json.hpp>
#include <utility>

namespace rankdbg::dap {
namespace {

using Json = nlohmann::json;

template <class T>
using Members =
    boost::describe::describe_members<T, boost::describe::mod_public | boost::describe::mod_inherited>;

template <class T>
constexpr bool isRequired =
    std::is_same_v<T, int> || std::is_same_v<T, std::string> || std::is_same_v<T, Source>;

// Throws std::invalid_argument, which names the field.
class Field {
public:
    Field(const Json& json, std::string name, bool loose)
        : json_(json), name_(std::move(name)), loose_(loose) {}

    void read(bool& value) const {
        expect(json_.is_boolean(), "true or false");
        value = json_.get<bool>();
    }

    void read(int& value) const {
        const bool readable = json_.is_number() || (loose_ && json_.is_string());
        const auto number = readable ? parseInt(trim(text())) : std::nullopt;
        expect(number.has_value(), "a whole number");
        value = *number;
    }

    void read(std::string& value) const {
        expect(json_.is_string() || (loose_ && json_.is_number()),
               loose_ ? "a string or a number" : "a string");
        value = text();
        expect(value.find('\0') == std::string::npos, "free of NUL characters");
    }

    void read(Table& table) const {
        expectObject();
        for (const auto& [key, value] : json_.items()) {
            Field(value, name_ + '.' + key, loose_).read(table[key]);
        }
    }

    void read(std::variant<std::string, Words>& line) const {
        if (json_.is_array()) {
            read(line.emplace<Words>());
        } else {
            read(line.emplace<std::string>());
        }
    }

    void read(Configuration& configuration) const {
        Field(json_, name_, true).readMembers(configuration);
        Words known;
        boost::mp11::mp_for_each<Members<Configuration>>(
            [&](auto member) { known.emplace_back(member.name); });
        // Editors add keys of their own, so only one that is nearly ours is worth a word.
        const Words editors = {"name", "type", "request", "osx", "linux", "windows", "port", "host"};
        for (const auto& [key, value] : json_.items()) {
            const bool understood = std::ranges::count(known, key) + std::ranges::count(editors, key) > 0;
            if (const auto near = understood || key.size() > 32 ? "" : suggest(key, known); !near.empty()) {
                configuration.misspelt.push_back(
                    ('"' + key + "\" is not a setting of rankdbg.").append(near));
            }
        }
    }

    // nvim-dap sends the configuration itself, where the protocol has an object that holds it.
    void read(request::Restart& restart) const {
        if (json_.contains("request") && !json_.contains("arguments")) {
            read(restart.arguments.emplace());
        } else {
            readMembers(restart);
        }
    }

    template <class T>
    void read(std::optional<T>& value) const {
        read(value.emplace());
    }

    template <class T>
    void read(std::vector<T>& values) const {
        expect(json_.is_array() || isEmptyTable(), "an array");
        for (const auto& element : json_) {
            Field(element, name_ + '[' + std::to_string(values.size()) + ']', loose_)
                .read(values.emplace_back());
        }
    }

    template <class T>
    void read(T& value) const {
        if constexpr (!std::is_empty_v<T>) {
            readMembers(value);
        }
    }

private:
    template <class T>
    void readMembers(T& object) const {
        expectObject();
        boost::mp11::mp_for_each<Members<T>>([&](auto member) {
            auto& value = object.*member.pointer;
            if (const auto field = find(member.name, isRequired<std::remove_reference_t<decltype(value)>>)) {
                field->read(value);
            }
        });
    }

    // Emacs writes nil as null.
    [[nodiscard]] std::optional<Field> find(const char* key, bool required) const {
        const auto name = name_.empty() ? key : name_ + '.' + key;
        if (const auto found = json_.find(key); found != json_.end() && !found->is_null()) {
            return Field(*found, name, loose_);
        }
        if (required) {
            throw std::invalid_argument('"' + name + "\" is missing.");
        }
        return std::nullopt;
    }

    // Lua has one empty table, for both.
    [[nodiscard]] bool isEmptyTable() const { return json_.is_structured() && json_.empty(); }
    [[nodiscard]] std::string text() const {
        if (json_.is_string()) {
            return json_.get<std::string>();
        }
        const auto number = json_.dump(); // some writers of JSON have only floating point
        return number.substr(0, number.size() - (number.ends_with(".0") ? 2 : 0));
    }
    void expectObject() const { expect(json_.is_object() || isEmptyTable(), "an object"); }

    void expect(bool holds, const char* what) const {
        if (!holds) {
            throw std::invalid_argument('"' + (name_.empty() ? "arguments" : name_) + "\" must be " + what +
                                        '.');
        }
    }

    const Json& json_;
    std::string name_;
    bool loose_; // people write "ranks": "4" and "time": 20, and an editor's variables are always strings
};

template <class T>
Arguments as(const Field& arguments) {
    T value;
    arguments.read(value);
    return value;
}

Result<Arguments> readArguments(const std::string& command, const Json& arguments) {
    using namespace request;
    static const std::map<std::string_view, Arguments (*)(const Field&)> readers = {
        {"initialize", as<Initialize>},
        {"launch", as<Configuration>},
        {"attach", as<Configuration>},
        {"configurationDone", as<ConfigurationDone>},
        {"restart", as<Restart>},
        {"cancel", as<Cancel>},
        {"disconnect", as<End>},
        {"terminate", as<End>},
        {"setBreakpoints", as<SetBreakpoints>},
        {"setFunctionBreakpoints", as<SetBreakpoints>},
        {"setDataBreakpoints", as<SetBreakpoints>},
        {"setExceptionBreakpoints", as<SetExceptionBreakpoints>},
        {"dataBreakpointInfo", as<DataBreakpointInfo>},
        {"continue", as<Move>},
        {"next", as<Move>},
        {"stepIn", as<Move>},
        {"stepOut", as<Move>},
        {"pause", as<Pause>},
        {"threads", as<Threads>},
        {"stackTrace", as<StackTrace>},
        {"exceptionInfo", as<ExceptionInfo>},
        {"source", as<ReadSource>},
        {"scopes", as<Scopes>},
        {"variables", as<Variables>},
        {"setVariable", as<SetVariable>},
        {"setExpression", as<SetExpression>},
        {"evaluate", as<Evaluate>},
        {"completions", as<Completions>},
        {"rankdbg/answer", as<Answer>},
        {"rankdbg/set", as<Choose>},
        {"rankdbg/ranks", as<Ranks>},
        {"rankdbg/why", as<Why>}};
    const auto reader = readers.find(command);
    if (reader == readers.end()) {
        return fail("rankdbg does not support the request \"" + command + "\".");
    }
    return reader->second(Field(arguments, "", false));
}

} // namespace

Message decodeMessage(std::string_view content) {
    Message message;
    try {
        // Nothing here copies or prints a subtree, which would recurse as deep as the input is nested.
        auto json = Json::parse(content);
        if (!json.is_object()) {
            throw std::invalid_argument("A message must be a JSON object.");
        }
        if (json["seq"].is_number_integer()) {
            message.ticket.seq = json["seq"].get<std::int64_t>();
        }
        if (json["command"].is_string()) {
            message.ticket.command = json["command"].get<std::string>();
        }
        if (json["type"] != "request" || !json["seq"].is_number_integer() || !json["command"].is_string()) {
            throw std::invalid_argument(R"(A request needs "type": "request", a "seq" and a "command".)");
        }
        if (json["arguments"].is_null()) {
            json["arguments"] = Json::object();
        }
        message.arguments = readArguments(message.ticket.command, json["arguments"]);
    } catch (const std::invalid_argument& error) {
        message.arguments = fail(error.what());
    } catch (const Json::exception& error) {
        message.arguments = fail("The message is not JSON: " + std::string(error.what()));
    }
    return message;
}

} // namespace rankdbg::dap
