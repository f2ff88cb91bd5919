cudalab_test(ptx-parser SOURCES parser.c USES ptx support)
