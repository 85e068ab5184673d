int pluginThrice(int n) {
    return 3 * n; /* mark: plugin */
}
