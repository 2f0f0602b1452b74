librankdbg_a_SOURCES += \
	backend/values/array.c backend/values/array.h \
	backend/values/datum.c backend/values/datum.h \
	backend/values/evaluate.c \
	backend/values/fields.c backend/values/fields.h \
	backend/values/nameless_type.c backend/values/nameless_type.h \
	backend/values/openmp.c backend/values/openmp.h \
	backend/values/parts.c backend/values/parts.h \
	backend/values/pointees.c backend/values/pointees.h \
	backend/values/readings.c \
	backend/values/scope.c backend/values/scope.h \
	backend/values/summary.c backend/values/summary.h \
	backend/values/type.c backend/values/type.h \
	backend/values/value_text.c backend/values/value_text.h \
	backend/values/expression/builtin.c backend/values/expression/builtin.h \
	backend/values/expression/deferred_names.c backend/values/expression/deferred_names.h \
	backend/values/expression/expression.c backend/values/expression/expression.h \
	backend/values/expression/fortran_array.c backend/values/expression/fortran_array.h \
	backend/values/expression/fortran_logic.c backend/values/expression/fortran_logic.h \
	backend/values/expression/fortran_name.c backend/values/expression/fortran_name.h \
	backend/values/expression/fortran_region.c backend/values/expression/fortran_region.h \
	backend/values/expression/rewrite.c backend/values/expression/rewrite.h
