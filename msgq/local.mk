librankdbg_a_SOURCES += \
	proto/journal.h proto/recorder.h \
	msgq/hints.c msgq/hints.h \
	msgq/matching.c msgq/matching.h \
	msgq/meetings.c msgq/meetings.h \
	msgq/observer.c msgq/observer.h \
	msgq/picture.c msgq/picture.h \
	msgq/reader.c msgq/reader.h \
	msgq/renumber.c msgq/renumber.h \
	msgq/unread.c msgq/unread.h \
	msgq/verdict.c msgq/verdict.h \
	msgq/wait_graph.c msgq/wait_graph.h \
	msgq/waits.c msgq/waits.h
EXTRA_DIST += doc/messages.md

include msgq/library/local.mk
include msgq/audit/local.mk
