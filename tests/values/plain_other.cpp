// Variables that plain.cpp knows only by their declarations, or not at all.
int shared = 21;

namespace solver {
int level = 22;
} // namespace solver
