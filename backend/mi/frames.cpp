#include "mi/frames.hpp"

#include "mi/connection.hpp"
#include "mi/decode.hpp"

namespace rankdbg::mi {

Task<Result<std::vector<CodePoint>>> Frames::stack(ThreadId thread, int limit) {
    return decoded(connection_.send(Command("-stack-list-frames").on(thread).word(0).word(limit - 1)),
                   [](const Reply& reply) {
                       std::vector<CodePoint> frames;
                       for (const auto& frame : reply.fields.list("stack")) {
                           frames.push_back(decodeCodePoint(frame));
                       }
                       return frames;
                   });
}

Task<std::map<unsigned, std::uint64_t>> Frames::frameRegisters([[maybe_unused]] ThreadId thread) {
    std::map<unsigned, std::uint64_t> found;
#if defined(__x86_64__) // where GDB numbers rbp and rsp as DWARF does
    const mi::Context innermost{thread};
    const auto reply =
        co_await connection_.send(Command("-data-list-register-values").in(innermost).word("x 6 7"));
    if (!reply) {
        co_return found;
    }
    for (const auto& one : reply->fields.list("register-values")) {
        if (const auto value = one.string("value").value_or(""); value.starts_with("0x")) {
            found[static_cast<unsigned>(one.number("number").value_or(0))] =
                std::strtoull(value.c_str(), nullptr, 0);
        }
    }
#endif
    co_return found;
}

Task<Result<int>> Frames::stackDepth(ThreadId thread) {
    return decoded(connection_.send(Command("-stack-info-depth").on(thread)),
                   [](const Reply& reply) { return reply.fields.number("depth").value_or(0); });
}

Task<Result<std::vector<Local>>> Frames::locals(Context context) {
    return decoded(connection_.send(Command("-stack-list-variables").in(context).word("--simple-values")),
                   [](const Reply& reply) {
                       std::vector<Local> locals;
                       for (const auto& local : reply.fields.list("variables")) {
                           locals.push_back({local.string("name").value_or(""), local.string("value"),
                                             local.string("type").value_or(""),
                                             local.find("arg") != nullptr});
                       }
                       return locals;
                   });
}

} // namespace rankdbg::mi
