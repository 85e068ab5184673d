#include "agent/python/python_stacks.hpp"

#include "agent/evaluation/fiber.hpp"
#include "io/process_facts.hpp"
#include "symbols/program.hpp"

namespace rankdbg::agent {

Task<Result<bool>> PythonStacks::read(mi::ThreadId thread, std::function<void(PythonReader&)> work) {
    return onFiber<bool>([this, thread, work = std::move(work)] {
        RankMemory memory({process_.loop, process_.gdb, thread, process_.pid, process_.core()},
                          [] { return true; });
        const auto version = process_.program.addressOfSymbol("Py_Version"); // since 3.11
        PythonReader reader(memory, version ? memory.load<std::uint64_t>(*version) : 0);
        work(reader);
        return true;
    });
}

Task<std::vector<PythonRun>> PythonStacks::of(mi::ThreadId thread) {
    std::vector<PythonRun> runs;
    if (const auto found = uncaught_.find(thread); found != uncaught_.end()) {
        runs.push_back(found->second);
        co_return runs;
    }
    const auto byKernelId = co_await process_.gdb.processes.threadsOf(process_.inferior);
    const std::function<void(PythonReader&)> work = [&](PythonReader& reader) {
        for (const auto& [kernelId, id] : byKernelId.value_or(std::map<int, mi::ThreadId>())) {
            if (id == thread) {
                runs = reader.stack(process_.program.addressOfSymbol("_PyRuntime").value_or(0),
                                    io::innerThreadId(process_.pid, kernelId));
            }
        }
    };
    co_await read(thread, work);
    co_return runs;
}

Task<std::optional<std::string>> PythonStacks::noteIfUncaught(mi::ThreadId thread, mi::Address exception) {
    std::optional<std::string> said;
    const std::function<void(PythonReader&)> work = [&](PythonReader& reader) {
        if (auto places = reader.traceback(exception); !places.empty()) {
            said = reader.describe(exception);
            uncaught_[thread] = std::move(places);
        }
    };
    if (const auto live = co_await of(thread); live.empty()) { // else the program has asked for the print
        co_await read(thread, work);
    }
    co_return said;
}

Error noVariablesInPython() {
    return {"This frame is Python's. rankdbg shows its line, but cannot read Python's variables.",
            ErrorKind::Unavailable};
}

} // namespace rankdbg::agent
