target_sources(grade PRIVATE cluster.c slurm.c)
