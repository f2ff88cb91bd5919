// For clangd only: clang includes this, and not every toolkit has it.
