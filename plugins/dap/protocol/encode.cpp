#include "dap/protocol/codec.hpp"

#include <boost/describe/members.hpp>
#include <boost/mp11/algorithm.hpp>
#include <nlohmann/json.hpp>

namespace rankdbg::dap {
namespace {

using Json = nlohmann::json;

template <class T>
Json toJson(const T& value) {
    if constexpr (boost::describe::has_describe_members<T>::value) {
        auto object = Json::object();
        boost::mp11::mp_for_each<boost::describe::describe_members<T, boost::describe::mod_public>>(
            [&](auto member) {
                if (auto field = toJson(value.*member.pointer); !field.is_null()) {
                    object[member.name] = std::move(field);
                }
            });
        return object;
    } else if constexpr (requires { value.has_value(); }) {
        return value ? toJson(*value) : Json();
    } else if constexpr (std::is_arithmetic_v<T> || std::is_same_v<T, std::string>) {
        return value;
    } else {
        auto array = Json::array();
        for (const auto& element : value) {
            array.push_back(toJson(element));
        }
        return array;
    }
}

Json toJson(const body::None& /*none*/) {
    return Json::object();
}

Json toJson(const body::DataBreakpointInfo& info) {
    return {{"dataId", toJson(info.dataId)},
            {"description", info.description},
            {"accessTypes", Json::array({"write"})}};
}

Json toJson(const body::Capabilities& capabilities) {
    Json object;
    for (const std::string feature :
         {"ConfigurationDoneRequest", "FunctionBreakpoints", "ConditionalBreakpoints",
          "HitConditionalBreakpoints", "LogPoints", "DataBreakpoints", "EvaluateForHovers", "SetVariable",
          "SetExpression", "CompletionsRequest", "RestartRequest", "ExceptionInfoRequest", "TerminateRequest",
          "CancelRequest", "DelayedStackTraceLoading", "SingleThreadExecutionRequests"}) {
        object["supports" + feature] = true;
    }
    for (const auto& filter : capabilities.filters) {
        object["exceptionBreakpointFilters"].push_back({{"filter", filter.filter},
                                                        {"label", filter.label},
                                                        {"description", filter.description},
                                                        {"default", filter.byDefault}});
    }
    for (const auto& [mode, label] : {std::pair{"default", "As the session does"},
                                      {"all", "Stop every rank"},
                                      {"single", "Stop only the ranks that hit it"}}) {
        object["breakpointModes"].push_back(
            {{"mode", mode}, {"label", label}, {"appliesTo", Json::array({"source"})}});
    }
    return object;
}

Json errorBody(const Ticket& ticket, const std::string& text) {
    // The editor shows the other failures in place, and these not at all unless it is asked to.
    const bool button = ticket.command == "continue" || ticket.command == "next" ||
                        ticket.command.starts_with("step") || ticket.command == "restart";
    Json error = {{"id", 1}, {"format", text}, {"showUser", button}};
    if (text.find('{') != std::string::npos) { // which would be taken for a placeholder
        error["format"] = "{text}";
        error["variables"]["text"] = text;
    }
    return {{"error", error}};
}

std::string toText(const Json& message) {
    return message.dump(-1, ' ', false, Json::error_handler_t::replace);
}

} // namespace

std::string encodeResponse(int seq, const Ticket& ticket, const Reply& reply) {
    Json message = {{"seq", seq},
                    {"type", "response"},
                    {"request_seq", ticket.seq},
                    {"command", ticket.command},
                    {"success", reply.has_value()}};
    if (reply) {
        message["body"] = std::visit([](const auto& body) { return toJson(body); }, *reply);
    } else {
        message["message"] = reply.error().message;
        message["body"] = errorBody(ticket, reply.error().message);
    }
    return toText(message);
}

std::string encodeNews(int seq, std::string_view name, const News& news) {
    return toText({{"seq", seq},
                   {"type", "event"},
                   {"event", name},
                   {"body", std::visit([](const auto& body) { return toJson(body); }, news)}});
}

} // namespace rankdbg::dap
