librankdbg_a_SOURCES += \
	msgq/audit/agreement.c msgq/audit/agreement.h \
	msgq/audit/audit.c msgq/audit/audit.h \
	msgq/audit/drain.c msgq/audit/drain.h \
	msgq/audit/findings.c msgq/audit/findings.h \
	msgq/audit/leftovers.c msgq/audit/leftovers.h \
	msgq/audit/mpi_error.c msgq/audit/mpi_error.h \
	msgq/audit/pairing.c msgq/audit/pairing.h \
	msgq/audit/replay.c msgq/audit/replay.h \
	msgq/audit/signature.c msgq/audit/signature.h
