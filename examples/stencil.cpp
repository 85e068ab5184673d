// The numerical kernel: one explicit step of the heat equation on one rank's columns.

namespace stencil {

// A Fortran array u(0:ny+1, 0:nx+1): the outermost rows and columns are boundary and halo cells.
struct Field {
    double* cells;
    int nx;
    int ny;

    [[nodiscard]] double& at(int row, int column) const { return cells[column * (ny + 2) + row]; }
};

double laplacian(const Field& u, int row, int column) {
    const double around =
        u.at(row - 1, column) + u.at(row + 1, column) + u.at(row, column - 1) + u.at(row, column + 1);
    return around - 4 * u.at(row, column);
}

// Gives the sum of the squared changes.
double sweep(const Field& u, const Field& next, const double* heating, double alpha) {
    double sum = 0; // mark: sweep
    for (int column = 1; column <= u.nx; ++column) {
        const double source = heating[column - 1]; // mark: crash
        for (int row = 1; row <= u.ny; ++row) {
            const double change = alpha * laplacian(u, row, column) + source;
            next.at(row, column) = u.at(row, column) + change;
            sum += change * change;
        }
    }
    return sum; // mark: swept
}

} // namespace stencil

// NOLINTNEXTLINE(readability-non-const-parameter): the cells are written through Field.
extern "C" double relax(double* u, double* next, const double* heating, int nx, int ny, double alpha) {
    const stencil::Field from{u, nx, ny}; // mark: relax
    const stencil::Field to{next, nx, ny};
    return stencil::sweep(from, to, heating, alpha);
}
