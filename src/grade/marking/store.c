#include "grade/marking/store.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/atomic_write.h"
#include "grade/error.h"

char *mark_store_open(const char *results_folder, GError **error) {
    g_autofree char *store = g_build_filename(results_folder, "marks", NULL);
    if (g_mkdir_with_parents(store, S_IRWXU) == 0 && access(store, W_OK) == 0)
        return g_steal_pointer(&store);
    g_set_error(error, GRADE_ERROR, GRADE_ERROR_FAILED,
                "Cannot write in %s: %s. Name another folder with `--out`.", store,
                g_strerror(errno));
    return NULL;
}

static char *path_of(const char *store, const char *key) {
    return g_strdup_printf("%s/%s.json", store, key);
}

Mark *mark_store_read(const char *store, const char *key) {
    g_autofree char *path = path_of(store, key);
    json_auto_t *json = json_load_file(path, 0, NULL);
    return json ? mark_from_json(json) : NULL;
}

bool mark_store_write(const char *store, const char *key, const Mark *mark, GError **error) {
    g_autofree char *path = path_of(store, key);
    json_auto_t *json = mark_to_json(mark);
    g_autofree char *text = json_dumps(json, JSON_INDENT(1));
    return atomic_write(path, text, strlen(text), WRITE_PLAIN, error);
}

void mark_store_remove(const char *store, const char *key) {
    g_autofree char *path = path_of(store, key);
    unlink(path);
}
