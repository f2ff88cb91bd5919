target_sources(grade PRIVATE column.c directory.c gradebook.c layout.c sheet.c)
