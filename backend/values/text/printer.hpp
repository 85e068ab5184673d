// A value as text of bounded length. A part that cannot be read says why, and costs no other part.
#pragma once

#include "values/objects.hpp"

namespace rankdbg::values {

class Printer {
public:
    static constexpr int usualBudget = 200;

    // `budget` is how many scalars it may show.
    explicit Printer(Objects& objects, std::optional<char> format = {}, int budget = usualBudget)
        : objects_(objects), format_(format), budget_(budget) {}

    std::string print(const Value& value);
    // Whether it has left something out.
    [[nodiscard]] bool cut() const { return cut_; }

private:
    std::string scalar(const Value& value);
    std::string array(const Value& value);
    std::string record(const Value& value);
    std::string address(Address address);
    std::string guarded(const std::function<std::string()>& print);

    Objects& objects_;
    std::optional<char> format_;
    int budget_;
    int depth_ = 0;
    bool cut_ = false;
};

// Whether `expand` shows parts of it.
bool hasParts(const Value& value);

} // namespace rankdbg::values
