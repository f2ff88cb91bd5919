cudalab_module(sim OBJECT USES ptx m)

# Loops over lanes must vectorise; integers wrap, and floats round as written, as a GPU's do; and a
# register's bytes are read as whichever type an instruction names.
target_compile_options(sim PUBLIC
  $<IF:$<CONFIG:Debug>,-O1,-O3> -fopenmp-simd -fwrapv -ffp-contract=off -fno-math-errno
  -fno-trapping-math -fno-strict-aliasing -fno-semantic-interposition)
