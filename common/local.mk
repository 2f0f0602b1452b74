librankdbg_a_SOURCES += \
	common/error.c common/error.h \
	common/rank_set.c common/rank_set.h \
	common/text.c common/text.h \
	common/value_groups.c common/value_groups.h
