# A mapped file that is written over ends the process with SIGBUS. This says which file it was.
# Windows refuses to write over a mapped file.

cdef extern from * nogil:
    """
    #ifdef _WIN32
    #define dxp_watch_mapping(start, size, message, length) ((void)0)
    #else
    #include <signal.h>
    #include <stdlib.h>
    #include <string.h>
    #include <unistd.h>

    /* Newest first, so that a mapping hides the dead ones at its address. Never freed. */
    static struct dxp_mapping {
        struct dxp_mapping *next;
        uintptr_t start;
        size_t size, length;
        char message[];
    } *volatile dxp_mappings;
    static struct sigaction dxp_earlier_action;

    static void dxp_name_mapping(int number, siginfo_t *fault, void *context) {
        struct dxp_mapping *mapping = dxp_mappings;
        (void)context;
        while (mapping && (uintptr_t)fault->si_addr - mapping->start >= mapping->size)
            mapping = mapping->next;
        if (mapping && write(2, mapping->message, mapping->length) < 0) mapping = NULL;
        sigaction(number, &dxp_earlier_action, NULL);
        raise(number);
    }

    static void dxp_watch_mapping(const void *start, size_t size, const char *message,
                                  size_t length) {
        struct dxp_mapping *mapping = malloc(sizeof *mapping + length);
        struct sigaction action;
        if (!mapping) return;
        mapping->next = dxp_mappings;
        mapping->start = (uintptr_t)start;
        mapping->size = size;
        mapping->length = length;
        memcpy(mapping->message, message, length);
        dxp_mappings = mapping;
        if (mapping->next) return;
        memset(&action, 0, sizeof action);
        action.sa_sigaction = dxp_name_mapping;
        action.sa_flags = SA_SIGINFO;
        sigaction(SIGBUS, &action, &dxp_earlier_action);
    }
    #endif
    """
    void watch_mapping "dxp_watch_mapping"(const void* start, size_t size, const char* message,
                                           size_t length) noexcept
