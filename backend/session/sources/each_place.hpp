// Finds the places in any of the API's types, so that a new reply or event needs no code for its own.
#pragma once

#include "api/answers.hpp"

#include <boost/describe/members.hpp>
#include <boost/mp11/algorithm.hpp>
#include <functional>
#include <variant>

namespace rankdbg::session {

template <class T>
void forEachPlace(T& value, const std::function<void(Place&)>& visit) {
    if constexpr (std::is_same_v<T, Place>) {
        visit(value);
    } else if constexpr (std::is_same_v<T, Answers<ValueText>>) {
        // These are many, and hold no place.
    } else if constexpr (requires { value.has_value(); }) { // an optional or a Result
        if (value) {
            forEachPlace(*value, visit);
        }
    } else if constexpr (requires { value.valueless_by_exception(); }) {
        std::visit([&](auto& alternative) { forEachPlace(alternative, visit); }, value);
    } else if constexpr (boost::describe::has_describe_members<T>::value) {
        boost::mp11::mp_for_each<boost::describe::describe_members<T, boost::describe::mod_public>>(
            [&](auto member) { forEachPlace(value.*member.pointer, visit); });
    } else if constexpr (requires { value.ranks, value.value; }) { // a Group
        forEachPlace(value.value, visit);
    } else if constexpr (requires { value.emplace_back(); }) {
        for (auto& element : value) {
            forEachPlace(element, visit);
        }
    }
}

} // namespace rankdbg::session
