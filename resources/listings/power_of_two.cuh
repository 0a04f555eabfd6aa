// The network needs a length that is a power of two.
int paddedLength(int n) {
    int length = 1;
    while (length < n)
        length *= 2;
    return length;
}
