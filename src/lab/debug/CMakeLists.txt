target_sources(lab PRIVATE
  channel.c ends.c jumps.c moves.c places.c points.c position.c search.c session.c timeline.c)
