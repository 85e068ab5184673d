// What a Fortran frame sees of C.
struct Settings {
    int depth;
    double scale;
    unsigned flags : 3;
    int shift : 7;
};
enum Colour { Red, Green };

int camelCase = 11;
double ratio = 0.25;
int numbers[3] = {4, 5, 6};
int* cursor = numbers;
const char* greeting = "hello";
struct Settings settings = {2, 1.5, 5, -3};
struct Settings* chosen = &settings;
enum Colour colour = Green;

int twice(int number) {
    return 2 * number;
}

int* second(void) {
    return numbers + 1;
}

void look(void) {
    ratio = 0.25; // mark: look
}
