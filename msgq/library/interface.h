/* The MPI Forum's message queue dumping interface, version 2, as far as it is used here. No MPI
 * installs its header where a program can count on it. */
#pragma once

#include <stddef.h>

enum {
    MQS_VERSION = 2,
    MQS_OK = 0,
    MQS_NO_INFORMATION = 1,
    MQS_END_OF_LIST = 2,
    MQS_NAME_LENGTH = 64,
};

typedef enum {
    MQS_PENDING,
    MQS_MATCHED,
    MQS_COMPLETE,
} MqsStatus;

typedef unsigned long MqsAddress;

typedef struct {
    MqsAddress id;
    long local_rank;
    long size;
    char name[MQS_NAME_LENGTH];
} MqsCommunicator;

typedef struct {
    int status; /* MqsStatus */
    long local_peer;
    long world_peer;
    int any_tag;
    long tag;
    long length;
    int is_buffered;
    MqsAddress buffer;
    long actual_local_peer;
    long actual_world_peer;
    long actual_tag;
    long actual_length;
    char remarks[5][MQS_NAME_LENGTH];
} MqsOperation;

/* Open MPI's has two more members, which its library fills in for itself. */
typedef struct {
    int of_short, of_int, of_long, of_long_long, of_pointer;
} MqsSizes;

/* The interface has images and processes. One Subject serves as both, since symbols have other
 * addresses in each process. */
typedef struct Subject Subject;
typedef struct MqsType MqsType;

typedef struct {
    void *(*allocate)(size_t size);
    void (*release)(void *memory);
    void (*print)(const char *text);
    const char *(*describe_error)(int code);
    void (*put_image_info)(Subject *subject, void *info);
    void *(*get_image_info)(Subject *subject);
    void (*put_process_info)(Subject *subject, void *info);
    void *(*get_process_info)(Subject *subject);
} MqsBasicCallbacks;

typedef struct {
    void (*get_sizes)(Subject *subject, MqsSizes *sizes);
    int (*find_function)(Subject *subject, const char *name, int language, MqsAddress *address);
    int (*find_symbol)(Subject *subject, const char *name, MqsAddress *address);
    MqsType *(*find_type)(Subject *subject, const char *name, int language);
    int (*offset_of)(MqsType *type, const char *member);
    int (*size_of)(MqsType *type);
} MqsImageCallbacks;

typedef struct {
    int (*get_rank)(Subject *subject);
    Subject *(*get_image)(Subject *subject);
    int (*fetch)(Subject *subject, MqsAddress address, int length, void *buffer);
    void (*convert)(Subject *subject, const void *from, void *to, int length);
} MqsProcessCallbacks;

/* The library's functions, without their prefix mqs_. */
typedef struct {
    int (*version_compatibility)(void);
    void (*setup_basic_callbacks)(const MqsBasicCallbacks *callbacks);
    const char *(*dll_error_string)(int code);
    int (*setup_image)(Subject *subject, const MqsImageCallbacks *callbacks);
    int (*image_has_queues)(Subject *subject, char **message);
    int (*setup_process)(Subject *subject, const MqsProcessCallbacks *callbacks);
    int (*process_has_queues)(Subject *subject, char **message);
    int (*update_communicator_list)(Subject *subject);
    int (*setup_communicator_iterator)(Subject *subject);
    int (*get_communicator)(Subject *subject, MqsCommunicator *communicator);
    int (*next_communicator)(Subject *subject);
    int (*setup_operation_iterator)(Subject *subject, int kind);
    int (*next_operation)(Subject *subject, MqsOperation *operation);
} MqsLibrary;
