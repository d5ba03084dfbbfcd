/* The type names of N-Address Code, as `to_nac_types` defines them. Each has exactly the bits that it says. */
#ifndef HLO_NAC_TYPES_H
#define HLO_NAC_TYPES_H

#include <limits.h>

typedef unsigned char u8;
typedef signed char s8;
typedef unsigned short u16;
typedef short s16;
#if INT_MAX > 32767
typedef unsigned u32;
typedef int s32;
#else
typedef unsigned long u32;
typedef long s32;
#endif
typedef unsigned long long u64;
typedef long long s64;
typedef float f32;
typedef double f64;

#endif
