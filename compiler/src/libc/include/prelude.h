typedef unsigned long long size_t;
typedef void FILE;
