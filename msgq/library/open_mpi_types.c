/* Distributions strip Open MPI of the types that its debug library asks for. This is compiled
 * against the installed internal headers, only for its DWARF. */

/* The internal headers include ompi/peruse/peruse.h, which is not installed. Without PERUSE they
 * need nothing of it. */
#define _PERUSE_INTERNAL_H_

#include <ompi_config.h>

#include <ompi/communicator/communicator.h>
#include <ompi/datatype/ompi_datatype.h>
#include <ompi/mca/pml/base/pml_base_recvreq.h>
#include <ompi/mca/pml/base/pml_base_sendreq.h>
#include <ompi/mca/topo/topo.h>
#include <opal/class/opal_free_list.h>
#include <opal/class/opal_hash_table.h>
#include <opal/class/opal_pointer_array.h>
