# An ordinary Makefile. The launcher needs no change to it:
#
#     make CC="hlo-pp cc gcc"

CFLAGS = -O2 -Wall -Wno-unknown-pragmas -MMD
VPATH = ..

transpose: transpose.o

clean:
	$(RM) transpose transpose.o transpose.d

.PHONY: clean
-include transpose.d
