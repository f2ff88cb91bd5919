target_sources(cli PRIVATE
  arrival.c flow.c moving.c reader.c script.c seeing.c stopping.c values.c words.c writing.c)
