typedef unsigned __BRCC_SIZE__ size_t;
typedef void FILE;
#define __extension__
#define __const const
#define __const__ const
#define __signed__ signed
#define __volatile__ volatile
#define _Noreturn
#define __builtin_expect(value, expected) (value)
#define __builtin_expect_with_probability(value, expected, probability) (value)
#define __builtin_assume_aligned(pointer, ...) ((void *)(pointer))
#define __builtin_prefetch(address, ...) ((void)(address))
#define __builtin_inf() (1.0 / 0.0)
#define __builtin_inff() (1.0f / 0.0f)
#define __builtin_huge_val() __builtin_inf()
#define __builtin_huge_valf() __builtin_inff()
