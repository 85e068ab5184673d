// C and C++. GDB reads them well, so this only finds the elements of arrays and contiguous containers.
#pragma once

#include "agent/scope.hpp"

namespace rankdbg::agent {

class CScope : public Scope {
public:
    using Scope::Scope;

    Task<Result<Item>> find(std::string expression) override;
    Task<Result<Item>> findArray(std::string expression) override;
    Task<Result<Item>> element(Item array, Offsets place) override;
    Task<std::optional<std::string>> numberType(Item item) override;

private:
    Task<std::optional<Axis>> fixedAxis(std::string text);
    Task<std::optional<Item>> container(std::string text);
    Task<Result<std::string>> probe(const std::string& text);
};

} // namespace rankdbg::agent
