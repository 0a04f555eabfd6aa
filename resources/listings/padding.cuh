// Fills the cells from n up with a value that comes before no key.
void copyPadded(Key* d_keys, const Key* keys, int n, int length) {
    Key* padded = new Key[length];
    for (int i = 0; i < length; ++i)
        padded[i] = i < n ? keys[i] : @padding@;
    copyToDevice(d_keys, padded, length);
    delete[] padded;
}
