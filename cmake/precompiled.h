// As much of GLib as a target links. Only GIO's flags put its Unix headers on the path.
#if __has_include(<gio/gunixinputstream.h>)
#include <gio/gio.h>
#elif __has_include(<glib.h>)
#include <glib.h>
#endif
