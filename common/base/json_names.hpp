// How C++ names are spelled in JSON and at the prompt.
#pragma once

#include <boost/describe/enumerators.hpp>
#include <boost/mp11/algorithm.hpp>
#include <optional>
#include <string>
#include <string_view>

namespace rankdbg {

// "firstLine" with '_' gives "first_line".
std::string separateWords(std::string_view name, char separator);

// StopReason::Breakpoint gives "breakpoint".
template <class Enum>
std::string nameOf(Enum value) {
    std::string name;
    boost::mp11::mp_for_each<boost::describe::describe_enumerators<Enum>>([&](auto enumerator) {
        if (enumerator.value == value) {
            name = separateWords(enumerator.name, '-');
        }
    });
    return name;
}

template <class Enum>
std::optional<Enum> enumNamed(std::string_view name) {
    std::optional<Enum> value;
    boost::mp11::mp_for_each<boost::describe::describe_enumerators<Enum>>([&](auto enumerator) {
        if (separateWords(enumerator.name, '-') == name) {
            value = enumerator.value;
        }
    });
    return value;
}

} // namespace rankdbg
