// Fortran's intrinsic functions. None of them runs the program.
#pragma once

#include "values/elemental.hpp"

#include <map>

namespace rankdbg::values {

struct Argument {
    std::string keyword; // empty if it goes by its position
    Value value;
};

// The arguments of one call, by the names that the standard gives them.
class Arguments {
public:
    Arguments(std::string function, std::map<std::string, Value> values, DefaultKinds defaults)
        : function_(std::move(function)), values_(std::move(values)), defaults_(defaults) {}

    [[nodiscard]] const std::string& function() const { return function_; }
    [[nodiscard]] const DefaultKinds& defaults() const { return defaults_; }
    [[nodiscard]] bool has(const std::string& name) const { return values_.contains(name); }
    [[nodiscard]] const Value& operator[](const std::string& name) const { return values_.at(name); }
    // Each fails with the cause if the argument is not so.
    [[nodiscard]] const Value& typed(const std::string& name,
                                     std::initializer_list<Category> categories) const;
    [[nodiscard]] const Value& array(const std::string& name) const;
    // `dim`, counted from 0.
    [[nodiscard]] std::optional<std::size_t> dimension(std::size_t rank) const;
    [[nodiscard]] bool isTrue(const std::string& name) const;
    // The type of a result, with the argument `kind` or else this one.
    [[nodiscard]] Element result(Category category, int kind) const;
    [[nodiscard]] Element integerResult() const { return result(Category::Integer, defaults_.integer); }

private:
    std::string function_;
    std::map<std::string, Value> values_;
    DefaultKinds defaults_;
};

struct Intrinsic {
    std::string_view names;      // with blanks between them
    std::string_view parameters; // the same; an optional one ends in a question mark
    std::function<Value(const Arguments&)> apply;
};

const Intrinsic* findIntrinsic(std::string_view name);
Value callIntrinsic(const std::string& name, std::vector<Argument> arguments, DefaultKinds defaults);

// Each has a file of its own.
std::vector<Intrinsic> inquiryIntrinsics();
std::vector<Intrinsic> reductionIntrinsics();
std::vector<Intrinsic> shapingIntrinsics();
std::vector<Intrinsic> numericIntrinsics();
std::vector<Intrinsic> textIntrinsics();
std::vector<Intrinsic> bitIntrinsics();

} // namespace rankdbg::values
