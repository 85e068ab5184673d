/* A library that is loaded late, with a hot loop. */
long pluginSum(long count) {
    long sum = 0;
    for (long i = 0; i < count; ++i) {
        sum += i % 7; /* mark: plugin */
    }
    return sum;
}
