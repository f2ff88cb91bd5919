cudalab_module(ptx STATIC
  SOURCES debug_info.c debug_type.c dwarf_tree.c fatbin.c flow.c lexer.c module.c
          parse_constant.c parse_function.c parse_instruction.c parse_module.c parse_variable.c
          print.c scope.c vocabulary.c
  USES PkgConfig::GLIB)
