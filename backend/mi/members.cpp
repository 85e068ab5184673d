#include "mi/members.hpp"

#include "mi/connection.hpp"
#include "mi/decode.hpp"
#include "mi/expressions.hpp"

namespace rankdbg::mi {
namespace {

struct Object {
    std::string handle;
    Child child;
    bool printed = false; // a pretty-printer gives its children
    bool map = false;     // they are keys and values in turn
};

Object decodeObject(const Value& fields) {
    const auto hint = fields.string("displayhint");
    const bool printed = fields.string("dynamic") == "1";
    return {.handle = fields.string("name").value_or(""),
            .child = {.name = fields.string("exp").value_or(""),
                      .value = fields.string("value").value_or(""),
                      .type = fields.string("type").value_or(""),
                      .expandable = printed ? hint != "string" : fields.number("numchild").value_or(0) > 0},
            .printed = printed,
            .map = hint == "map"};
}

Task<Result<std::vector<Object>>> list(Connection& connection, Context context, std::string handle, int end) {
    const auto command =
        Command("-var-list-children").in(context).word("--all-values").quoted(handle).word(0).word(end);
    const auto reply = co_await connection.send(command);
    co_return reply.map([](const Reply& done) {
        std::vector<Object> objects;
        for (const auto& fields : done.fields.list("children")) {
            objects.push_back(decodeObject(fields));
        }
        return objects;
    });
}

// The first `end` children, as the program has them: without the false `public` and `private`.
Task<Result<std::vector<Object>>> childrenOf(Connection& connection, Context context, Object parent,
                                             int end) {
    auto listed = co_await list(connection, context, parent.handle, parent.map ? 2 * end : end);
    if (!listed) {
        co_return listed;
    }
    std::vector<Object> children;
    for (std::size_t i = 0; i < listed->size(); ++i) {
        auto object = (*listed)[i];
        if (parent.map && i + 1 < listed->size()) {
            const auto key = object.child.value;
            object = (*listed)[++i];
            object.child.name = '[' + key + ']';
        }
        if (!object.child.type.empty() || parent.printed) {
            children.push_back(std::move(object));
        } else if (const auto members = co_await list(connection, context, object.handle, end)) {
            children.insert(children.end(), members->begin(), members->end());
        }
    }
    children.resize(std::min(children.size(), static_cast<std::size_t>(end)));
    co_return children;
}

} // namespace

Task<Result<std::vector<Child>>> Members::page(Context context, std::string expression, std::vector<int> path,
                                               int first, int count) {
    expressions_.allowCalls(false);
    const auto made =
        co_await connection_.send(Command("-var-create").in(context).word("- *").quoted(expression));
    if (!made) {
        co_return fail(made.error());
    }
    auto parent = decodeObject(made->fields);
    const auto root = parent.handle;
    bool named = true; // GDB has no expression for what lies below a pretty-printer
    Result<std::vector<Object>> objects;
    for (std::size_t depth = 0; objects && depth <= path.size(); ++depth) {
        named = named && !parent.printed;
        const int end = depth < path.size() ? path[depth] + 1 : first + count;
        objects = co_await childrenOf(connection_, context, parent, end);
        if (objects && depth < path.size()) {
            if (std::ssize(*objects) < end) {
                objects = fail("The value no longer has that part.");
            } else {
                parent = objects->back();
            }
        }
    }
    std::vector<Child> page;
    for (auto i = static_cast<std::size_t>(first); objects && i < objects->size(); ++i) {
        page.push_back((*objects)[i].child);
        if (named) {
            const auto command =
                Command("-var-info-path-expression").in(context).quoted((*objects)[i].handle);
            const auto reply = co_await connection_.send(command);
            page.back().expression = reply ? reply->fields.string("path_expr").value_or("") : "";
        }
    }
    connection_.send(Command("-var-delete").quoted(root));
    co_return objects.map([&](const auto&) { return page; });
}

} // namespace rankdbg::mi
