/* g_file_set_contents replaces links and devices, and g_file_replace may truncate in place. */
#include "common/system/safe_file.h"

#include "common/error.h"
#include "common/system/draft.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    /* More than a small report, and than a file system keeps in the inode. */
    TRIAL_BYTES = 64 * 1024,
    PERMISSION_BITS = 0777,
    MAX_LINKS = 40, /* as in Linux */
};

static const char *remedy_for(int cause)
{
    switch (cause) {
    case ENOSPC:
    case EDQUOT:
        return " (the disk is full; free some space, or choose another)";
    case EACCES:
    case EROFS:
        return " (choose a file and a folder that you may write to)";
    case ENOENT:
        return " (make its folder first)";
    case ENXIO:
        return " (if it is a pipe, start its reader first)";
    default:
        return "";
    }
}

static gboolean refuse(const char *path, GError **error)
{
    return error_set(error, "cannot write %s: %s%s", path, g_strerror(errno), remedy_for(errno));
}

typedef struct {
    const char *path;
    SafeFileFill fill;
    gconstpointer data;
} Contents;

static gboolean fill_with_text(FILE *stream, gconstpointer text, G_GNUC_UNUSED GError **error)
{
    fputs(text, stream);
    return TRUE;
}

/* Closes `fd`. A network file system may tell of a full disk only at fsync or close. */
static gboolean write_and_close(int fd, Contents contents, GError **error)
{
    FILE *stream = fdopen(fd, "w");
    gboolean is_written =
        contents.fill(stream, contents.data, error) &&
        ((fflush(stream) == 0 && !ferror(stream) && (fsync(fd) == 0 || errno == EINVAL)) ||
         refuse(contents.path, error));
    gboolean is_closed = fclose(stream) == 0;
    return is_written && (is_closed || refuse(contents.path, error));
}

/* Not realpath, which fails if the last link names a file that is yet to be made. */
char *safe_file_target(const char *path)
{
    char *target = g_strdup(path);
    for (int links = 0; links < MAX_LINKS && !safe_file_is_stream(target); links++) {
        g_autofree char *next = g_file_read_link(target, NULL);
        if (!next)
            break;
        g_autofree char *folder = g_path_get_dirname(target);
        g_free(target);
        target = g_build_filename(g_path_is_absolute(next) ? "" : folder, next, NULL);
    }
    return target;
}

/* Writes a file beside `path`, which then takes its place or else is removed. */
static gboolean write_beside(Contents contents, gboolean replaces, GError **error)
{
    const char *path = contents.path;
    struct stat old;
    /* This also fails for a link that the kernel forbids us to follow. */
    gboolean exists = stat(path, &old) == 0;
    if (exists ? access(path, W_OK) != 0 : errno != ENOENT)
        return refuse(path, error);

    g_autofree char *target = safe_file_target(path);
    g_autofree char *folder = g_path_get_dirname(target);
    g_autofree char *draft = g_build_filename(folder, DRAFT_NAME, NULL);
    int fd = g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, exists ? 0600 : 0666);
    if (fd < 0)
        return refuse(path, error);
    draft_begin(draft);
    if (exists)
        fchmod(fd, old.st_mode & PERMISSION_BITS);
    gboolean ok = write_and_close(fd, contents, error) &&
                  (!replaces || rename(draft, target) == 0 || refuse(path, error));
    draft_end();
    return ok;
}

/* Under a batch system, /dev/stdout leads to the job's log, which must not be replaced. Returns our
 * descriptor of such a file, or -1. */
static int find_redirected_output(const char *path)
{
    struct stat named;
    if (!g_file_test(path, G_FILE_TEST_IS_SYMLINK) || stat(path, &named) != 0 ||
        !S_ISREG(named.st_mode))
        return -1;
    for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++) {
        struct stat own;
        if (fstat(fd, &own) == 0 && own.st_dev == named.st_dev && own.st_ino == named.st_ino)
            return fd;
    }
    return -1;
}

gboolean safe_file_is_stream(const char *path)
{
    struct stat status;
    return (stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode)) ||
           find_redirected_output(path) >= 0;
}

/* Returns a descriptor, or -1. */
static int open_stream(const char *path)
{
    int output = find_redirected_output(path);
    if (output >= 0)
        return fcntl(output, F_DUPFD_CLOEXEC, 0);
    /* A pipe that nobody reads must fail, and not wait for ever. */
    int fd = open(path, O_WRONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd >= 0)
        fcntl(fd, F_SETFL, 0);
    return fd;
}

static gboolean check_name(const char *path, GError **error)
{
    if (!*path)
        return error_set(error, "cannot write a file whose name is empty");
    return !g_file_test(path, G_FILE_TEST_IS_DIR) ||
           error_set(error, "cannot write %s: it is a folder", path);
}

gboolean safe_file_check(const char *path, GError **error)
{
    if (safe_file_is_stream(path))
        return access(path, W_OK) == 0 || refuse(path, error);
    g_autofree char *trial = g_strnfill(TRIAL_BYTES, ' ');
    return check_name(path, error) &&
           write_beside((Contents){path, fill_with_text, trial}, FALSE, error);
}

gboolean safe_file_fill(const char *path, SafeFileFill fill, gconstpointer data, GError **error)
{
    Contents contents = {path, fill, data};
    if (!safe_file_is_stream(path))
        return check_name(path, error) && write_beside(contents, TRUE, error);
    int fd = open_stream(path);
    return fd >= 0 ? write_and_close(fd, contents, error) : refuse(path, error);
}

gboolean safe_file_write(const char *path, const char *text, GError **error)
{
    return safe_file_fill(path, fill_with_text, text, error);
}
