cudalab_module(timing OBJECT USES sim wire m)

# The assembler embeds the H100's properties.
set(card ${CMAKE_CURRENT_SOURCE_DIR}/model/h100.txt)
set_source_files_properties(model/card.c PROPERTIES
  OBJECT_DEPENDS ${card} COMPILE_DEFINITIONS "CARD_FILE=\"${card}\"")
