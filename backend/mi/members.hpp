// The members of C and C++ values, through variable objects that live for one call.
#pragma once

#include "io/task.hpp"
#include "mi/types.hpp"

namespace rankdbg::mi {

class Connection;
class Expressions;

class Members {
public:
    Members(Connection& connection, Expressions& expressions)
        : connection_(connection), expressions_(expressions) {}

    // A page of the children of the value that `path` leads to, child by child, from the expression.
    Task<Result<std::vector<Child>>> page(Context context, std::string expression, std::vector<int> path,
                                          int first, int count);

private:
    Connection& connection_;
    Expressions& expressions_;
};

} // namespace rankdbg::mi
