/* Where Open MPI's debug library (4.1) gives wrong answers, and how they are mended or refused. */
#pragma once

#include "msgq/library/subject.h"

/* Fails if the library would misread this rank. */
gboolean open_mpi_check(Subject *subject, GError **error);
void open_mpi_correct(Subject *subject, MqsOperation *op);
