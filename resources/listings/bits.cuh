#ifdef floating
// Bits that are in the order of the keys: flip the sign bit, and all the
// other bits of a negative key too.
__host__ __device__ Bits bitsOf(Key key) {
    Bits bits = 0, sign = @sign-bit@;
#ifdef nan
    if (key != key)
        return @nan@; // NaN goes last.
#endif
    if (key != 0) // -0 equals +0.
        memcpy(&bits, &key, sizeof bits);
    return bits & sign ? ~bits : bits | sign;
}
#else
#ifdef negative
// Shift the range, so that negative keys get its lower half.
__host__ __device__ Bits bitsOf(Key key) {
    return (Bits)key + @sign-bit@;
}
#else
__host__ __device__ Bits bitsOf(Key key) {
    return key;
}
#endif
#endif
