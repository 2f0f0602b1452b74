librankdbg_a_SOURCES += \
	backend/finding/archive.c backend/finding/archive.h \
	backend/finding/assertion.c backend/finding/assertion.h \
	backend/finding/gauge.c backend/finding/gauge.h \
	backend/finding/globals.c backend/finding/globals.h \
	backend/finding/scan.c \
	backend/finding/sighting.c backend/finding/sighting.h \
	backend/finding/summary.c backend/finding/summary.h
