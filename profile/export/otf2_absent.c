#include "common/error.h"
#include "profile/export/export.h"

gboolean profile_check_otf2(const char *folder, GError **error)
{
    return error_set(error,
                     "cannot write %s: this rankdbg was built without OTF2. Install libotf2 3.0 or "
                     "later and build it again, or use --perfetto",
                     folder);
}

gboolean profile_export_otf2(const char *folder, const Export *export G_GNUC_UNUSED, GError **error)
{
    return profile_check_otf2(folder, error);
}
