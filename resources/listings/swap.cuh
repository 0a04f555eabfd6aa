template <class T> __host__ __device__ void swap(T& a, T& b) {
    T held = a;
    a = b;
    b = held;
}
