#include "checks/mpi/error_handlers.hpp"

#include "checks/mpi/communicators.hpp"

namespace rankdbg::check {
namespace {

Word defaultHandler = 0;
Word ourHandler = 0;
thread_local DeferredError deferredError;

// On this way MPICH passes none of the functions at which the agent catches a fatal error.
void raiseNow(Word comm, int code) {
    std::array<char, 1024> text{};
    int length = 0;
    real<"PMPI_Error_string">(code, text.data(), &length);
    announceFatalError(text.data());
    real<"PMPI_Comm_set_errhandler">(comm, defaultHandler);
    real<"PMPI_Comm_call_errhandler">(comm, code);
}

void onError(const void* comm, const int* code) {
    if (!deferredError.wanted) {
        raiseNow(handleAt(comm), *code);
    } else if (deferredError.code == 0) {
        deferredError = {true, handleAt(comm), *code};
    }
}

} // namespace

void replaceDefaultHandlers() {
    real<"PMPI_Comm_get_errhandler">(library.twin, &defaultHandler);
    real<"PMPI_Comm_create_errhandler">(onError, &ourHandler);
    real<"PMPI_Comm_set_errhandler">(library.world, ourHandler);
    real<"PMPI_Comm_set_errhandler">(library.self, ourHandler);
}

bool isDefaultHandler(Word handler) {
    return handler == defaultHandler;
}

DeferredError deferErrors() {
    return std::exchange(deferredError, {true});
}

void raiseDeferredError(DeferredError outer) {
    if (const auto error = std::exchange(deferredError, outer); error.code != 0) {
        raiseNow(error.comm, error.code);
    }
}

int checkSetHandler(Call& call) {
    const auto comm = useComm(call, 0);
    const bool standard = isDefaultHandler(call.handle(1));
    call.word(1) = standard ? ourHandler : call.word(1);
    const int status = call.forward();
    if (status == 0 && comm) {
        comm->tolerant = !standard;
    }
    return status;
}

int checkGetHandler(Call& call) {
    const int status = checkByLetters(call);
    if (status == 0 && handleAt(call.pointer(1)) == ourHandler) { // libraries count the references to each
        real<"PMPI_Errhandler_free">(call.pointer(1));
        real<"PMPI_Comm_get_errhandler">(library.twin, call.pointer(1));
    }
    return status;
}

} // namespace rankdbg::check
