#include "agent/inspection.hpp"
#include "agent/listing_queries.hpp"

namespace rankdbg::agent {

Task<wire::Findings> inspect(DebuggedRank& rank, command::ListModules /*query*/) {
    co_return failure(rank, Error{"rankdbg cannot list modules. Use `gdb info modules`."});
}

} // namespace rankdbg::agent
