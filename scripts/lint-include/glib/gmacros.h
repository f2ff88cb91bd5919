// What clang-tidy reads in place of GLib's header of this name. For g_autoptr, GLib gives each of
// its two hundred types five inline functions, and every check would walk through them all again in
// every file. No check follows a clean-up, so a declaration of the one in use tells them as much.
#pragma once

#include_next <glib/gmacros.h>

#undef _GLIB_DEFINE_AUTOPTR_CLEANUP_FUNCS
#define _GLIB_DEFINE_AUTOPTR_CLEANUP_FUNCS(Type, Parent, cleanup) \
    typedef Type *_GLIB_AUTOPTR_TYPENAME(Type);                   \
    void _GLIB_AUTOPTR_FUNC_NAME(Type)(Type **);
