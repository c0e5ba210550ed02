all:
	cc a.c
runregression:
	./a.out < in | diff - want
check:
	./a.out $(RUNTESTFLAGS)
RUNTESTFLAGS = --all
