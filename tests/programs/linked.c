int linkedTwice(int n) {
    return 2 * n; /* mark: linked */
}
