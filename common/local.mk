librankdbg_a_SOURCES += \
	common/compare.h \
	common/error.c common/error.h \
	common/language.c common/language.h \
	common/pairing.c common/pairing.h \
	common/rank_set.c common/rank_set.h \
	common/rank_set_ranges.h \
	common/rank_set_spelling.c \
	common/stack_tree.c common/stack_tree.h \
	common/syntax.c common/syntax.h \
	common/text.c common/text.h \
	common/value_groups.c common/value_groups.h \
	common/formats/csv.c common/formats/csv.h \
	common/formats/html.c common/formats/html.h \
	common/formats/json_lines.c common/formats/json_lines.h \
	common/formats/lines.c common/formats/lines.h \
	common/formats/result_fields.c common/formats/result_fields.h \
	common/numbers/number.c common/numbers/number.h \
	common/numbers/shape.c common/numbers/shape.h \
	common/numbers/statistics.c common/numbers/statistics.h \
	common/system/descriptors.c common/system/descriptors.h \
	common/system/exit_status.h \
	common/system/draft.c common/system/draft.h \
	common/system/main_loop.c common/system/main_loop.h \
	common/system/warning_signals.h \
	common/system/safe_file.c common/system/safe_file.h \
	common/system/safe_folder.c common/system/safe_folder.h
embedded_files += common/formats/page.css
