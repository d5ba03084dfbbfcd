/* Helpers for the cases. They are C89, and need no header but <stdio.h>. */
#ifndef SUPPORT_H
#define SUPPORT_H

#include <stdio.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* The same sequence on every run, from 0 to 32767. */
static __inline__ int next_random(void) {
    static unsigned long state = 1;
    state = (state * 1103515245UL + 12345UL) & 0x7fffffffUL;
    return (int)(state >> 16);
}

/* Fills `count` elements with values within +-100. Floating ones are inexact, so that a reordered sum shows. */
#define FILL(type, array, count)                                                                                       \
    do {                                                                                                               \
        size_t fill_index_;                                                                                            \
        for (fill_index_ = 0; fill_index_ != (size_t)(count); fill_index_++)                                           \
            ((type *)(array))[fill_index_] = (type)((type)(next_random() % 601 - 300) / (type)3);                      \
    } while (0)

/* Fills a whole array, of any number of dimensions. */
#define FILL_ARRAY(type, array) FILL(type, array, sizeof(array) / (sizeof(type)))

/* FNV-1a */
static __inline__ unsigned long hash(const void *data, size_t size) {
    unsigned long sum = 2166136261UL;
    size_t index;
    for (index = 0; index < size; index++)
        sum = ((sum ^ ((const unsigned char *)data)[index]) * 16777619UL) & 0xffffffffUL;
    return sum;
}

/* Prints a hash of the bits of an object, or of `count` elements. */
#define SHOW(object) printf("%s %08lx\n", #object, hash(&(object), sizeof(object)))
#define SHOW_N(pointer, count) printf("%s %08lx\n", #pointer, hash(pointer, (size_t)(count) * sizeof *(pointer)))

#endif
