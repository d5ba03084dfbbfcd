/* What every kernel file uses: sizes, arrays, the timing loop, and the block sizes of its pragmas. */
#ifndef BENCH_H
#define BENCH_H

/* Only the peers' `restrict` builds define this. */
#ifndef RESTRICT
#define RESTRICT
#endif

/* Starts the line that defines the timed function, about whose arguments the compiler must learn nothing. */
#ifdef __clang__
#define KERNEL __attribute__((noinline))
#else
#define KERNEL __attribute__((noipa))
#endif

/* A register block is MR rows of BLOCK_VECTORS vectors, and leaves room for its operands. */
#if defined __AVX512F__
#define VECTOR_BYTES 64
#define MR 8
#define BLOCK_VECTORS 3
#elif defined __AVX__
#define VECTOR_BYTES 32
#define MR 6
#define BLOCK_VECTORS 2
#else
#define VECTOR_BYTES 16
#define MR 4
#define BLOCK_VECTORS 2
#endif

/* Lanes in a vector, and columns in a register block, by the bits in an element. */
#define LANES64 (VECTOR_BYTES / 8)
#define LANES32 (VECTOR_BYTES / 4)
#define LANES16 (VECTOR_BYTES / 2)
#define NR64 (BLOCK_VECTORS * LANES64)
#define NR32 (BLOCK_VECTORS * LANES32)

/* A cache block of a product's left operand: MC rows by KC columns stay in L2. */
#define MC 120
#define KC 256

/* And of its right operand: KC rows by this many columns. */
#define NC64 (16 * NR64)

/* Each kernel file defines this: it makes the arrays, then calls the kernel under `while (timing())`. */
void run(void);

/* Restores the checked arrays, and says whether to call the kernel once more. */
int timing(void);

/* A problem size: `large`, as scaled by the command line. */
int size(int large);

/* A size that is never scaled, such as a filter's width, hidden from the compiler. */
int fixed(int value);

/* Arrays of repeatable noise. Reals lie in [-1, 1), and 32-bit integers in [0, limit). */
void *random_f64(long count);
void *random_f32(long count);
void *random_bytes(long count);
void *random_i16(long count);
void *random_i32(long count, int limit);

/* A symmetric, diagonally dominant matrix of doubles: it has LU and Cholesky factors with no pivoting. */
void *dominant_f64(int n);

/* Marks one of those arrays as a result, and returns it. */
void *checked(void *array);

#endif
