# What instructors use: assignment/ makes the packs, intake/ reads what a class hands in, marking/
# judges it inside sandbox/ or on a cluster/, and results/ and gradebook/ write the marks down.
cudalab_module(grade STATIC SOURCES error.c USES lab PkgConfig::ARCHIVE csv)
foreach(folder assignment intake sandbox marking cluster results gradebook)
  add_subdirectory(${folder})
endforeach()
