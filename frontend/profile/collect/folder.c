#include "frontend/profile/collect/folder.h"

#include "common/error.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define DEFAULT_NAME "rankdbg-profile"

struct Folder {
    char *path;
    gboolean was_made;
    int claim_fd; /* holds a lock on the folder, or is -1 */
    GMutex lock;
    char *failure;
    GHashTable *broken_files;
};

static gboolean make_new(Folder *folder)
{
    for (guint number = 1;; number++) {
        g_free(folder->path);
        folder->path =
            number == 1 ? g_strdup(DEFAULT_NAME) : g_strdup_printf(DEFAULT_NAME "-%u", number);
        folder->was_made = mkdir(folder->path, 0777) == 0;
        if (folder->was_made || errno != EEXIST)
            return folder->was_made;
    }
}

static gboolean make_named(Folder *folder, const char *path)
{
    folder->path = g_strdup(path);
    folder->was_made = !g_file_test(path, G_FILE_TEST_EXISTS);
    return g_mkdir_with_parents(path, 0777) == 0 && access(path, W_OK | X_OK) == 0;
}

static gboolean holds_something(const char *path)
{
    g_autoptr(GDir) listing = g_dir_open(path, 0, NULL);
    return listing ? g_dir_read_name(listing) != NULL : g_file_test(path, G_FILE_TEST_EXISTS);
}

/* It stays empty until the ranks have started, which may take long. Where the file system has no
 * locks, the run goes ahead. */
static gboolean claim(Folder *folder, GError **error)
{
    folder->claim_fd = open(folder->path, O_RDONLY | O_CLOEXEC);
    return flock(folder->claim_fd, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK ||
           error_set(error, "another run is writing its profile to %s. Give -o another name.",
                     folder->path);
}

Folder *folder_create(const char *path, GError **error)
{
    if (path && holds_something(path)) {
        error_set(error,
                  "%s exists already, and a profile never replaces anything. Give -o another name, "
                  "or remove it.",
                  path);
        return NULL;
    }
    g_autoptr(Folder) folder = g_new0(Folder, 1);
    folder->claim_fd = -1;
    g_mutex_init(&folder->lock);
    folder->broken_files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (path ? make_named(folder, path) : make_new(folder))
        return claim(folder, error) ? g_steal_pointer(&folder) : NULL;
    error_set(error, "cannot write the profile to %s: %s. Choose another folder with -o.",
              folder->path, g_strerror(errno));
    return NULL;
}

void folder_free(Folder *folder)
{
    g_free(folder->path);
    g_free(folder->failure);
    if (folder->claim_fd >= 0)
        close(folder->claim_fd);
    g_hash_table_unref(folder->broken_files);
    g_mutex_clear(&folder->lock);
    g_free(folder);
}

void folder_remove_if_unused(const Folder *folder)
{
    if (folder->was_made)
        rmdir(folder->path);
}

const char *folder_path(const Folder *folder)
{
    return folder->path;
}

const char *folder_failure(Folder *folder)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&folder->lock);
    return folder->failure;
}

/* Files are not kept open: a large job has more of them than a process may. */
static gboolean write_file(const char *path, const char *mode, gconstpointer bytes, gsize size)
{
    FILE *file = fopen(path, mode);
    if (!file)
        return FALSE;
    gboolean is_whole = size == 0 || fwrite(bytes, size, 1, file) == 1;
    return fclose(file) == 0 && is_whole;
}

static void note_failure(Folder *folder, const char *path)
{
    if (!folder->failure)
        folder->failure = g_strdup_printf("cannot write %s: %s", path, g_strerror(errno));
}

#define PATH_OF_ARGUMENTS(folder, name_format)                                                     \
    ({                                                                                             \
        va_list numbers;                                                                           \
        va_start(numbers, name_format);                                                            \
        g_autofree char *name = g_strdup_vprintf(name_format, numbers);                            \
        va_end(numbers);                                                                           \
        g_build_filename((folder)->path, name, NULL);                                              \
    })

void folder_append(Folder *folder, gconstpointer bytes, gsize size, const char *name_format, ...)
{
    g_autofree char *path = PATH_OF_ARGUMENTS(folder, name_format);
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&folder->lock);
    if (g_hash_table_contains(folder->broken_files, path) || write_file(path, "ae", bytes, size))
        return;
    note_failure(folder, path);
    g_hash_table_add(folder->broken_files, g_steal_pointer(&path));
}

/* Not safe_file_write, which would wait for the disk once for each rank. */
void folder_replace(Folder *folder, gconstpointer bytes, gsize size, const char *name_format, ...)
{
    g_autofree char *path = PATH_OF_ARGUMENTS(folder, name_format);
    g_autofree char *draft = g_strconcat(path, ".new", NULL);
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&folder->lock);
    if (write_file(draft, "we", bytes, size) && rename(draft, path) == 0)
        return;
    note_failure(folder, path);
    unlink(draft);
}
