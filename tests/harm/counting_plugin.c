/* It counts from one again each time that it is really loaded anew. */
static int calls;

int countCall(void) {
    return ++calls; /* mark: count */
}
