// Built without debug information.
int bareNumber = 77;
double bareReal = 1.25;

double bareSum(int number, const double* real) {
    return number + *real;
}
