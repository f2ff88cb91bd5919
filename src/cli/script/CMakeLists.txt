target_sources(cli PRIVATE arrival.c moving.c script.c seeing.c stopping.c words.c)
