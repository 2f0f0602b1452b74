librankdbg_a_SOURCES += \
	frontend/diff/candidate.c frontend/diff/candidate.h \
	frontend/diff/cursor.c frontend/diff/cursor.h \
	frontend/diff/gap.c frontend/diff/gap.h \
	frontend/diff/growth.c frontend/diff/growth.h \
	frontend/diff/pages.c frontend/diff/pages.h \
	frontend/diff/pairing.c frontend/diff/pairing.h \
	frontend/diff/rec_diff.c frontend/diff/rec_diff.h \
	frontend/diff/rec_file.c frontend/diff/rec_file.h \
	frontend/diff/tally.c frontend/diff/tally.h \
	frontend/diff/track_diff.c frontend/diff/track_diff.h
