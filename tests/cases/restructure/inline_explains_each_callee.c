// expect: skipped
static int limit = 4;
static int odd(int n);
static int even(int n) { return n == 0 || odd(n - 1); }
static int odd(int n) { return n != 0 && even(n - 1); }
static int capped(int n) { return n < limit ? n : limit; }
static int ticket(void) { static int issued; return ++issued; }
int elsewhere(int);

int run(int limit) {
#pragma hlo inline(even, capped, ticket, elsewhere)
    return even(limit) + capped(limit) + ticket() + elsewhere(1);
}
