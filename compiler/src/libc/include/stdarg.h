#ifndef __BRCC_STDARG_H
#define __BRCC_STDARG_H
/* Stable Rust cannot define a function that takes "...", so the caller of one of the program's
   own puts the arguments in an array, at 8 bytes each. */
typedef long long *va_list;
#define va_start(list, last) ((void)((list) = __builtin_va_list_start()))
#define va_arg(list, type) __builtin_va_arg(list, type)
#define va_copy(to, from) ((void)((to) = (from)))
#define va_end(list) ((void)0)
#endif
