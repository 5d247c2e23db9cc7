#include "runtime/object.h"

#include <stdlib.h>

void rt_object_init(struct rt_object *object, enum rt_kind kind, void (*destroy)(void *object))
{
    *object = (struct rt_object){
        .dispatch = &rt_dispatch, .kind = kind, .references = 1, .holds = 1, .destroy = destroy
    };
}

cl_int rt_retain(void *handle, enum rt_kind kind)
{
    if (!rt_is(handle, kind))
        return kind;
    struct rt_object *object = rt_hold(handle);
    object->references++;
    return CL_SUCCESS;
}

cl_int rt_release(void *handle, enum rt_kind kind)
{
    if (!rt_is(handle, kind))
        return kind;
    /* A release too many must not take away a hold of the driver's. */
    struct rt_object *object = handle;
    unsigned references = object->references;
    do {
        if (!references)
            return kind;
    } while (!atomic_compare_exchange_weak(&object->references, &references, references - 1));
    rt_drop(object);
    return CL_SUCCESS;
}

void *rt_hold(void *handle)
{
    struct rt_object *object = handle;
    if (object)
        object->holds++;
    return object;
}

void rt_drop(void *handle)
{
    struct rt_object *object = handle;
    if (!object || --object->holds)
        return;
    for (struct rt_destructor *destructor = object->destructors, *next; destructor;
         destructor = next) {
        if (destructor->of_context)
            destructor->of_context(handle, destructor->data);
        else
            destructor->of_memory(handle, destructor->data);
        next = destructor->next;
        free(destructor);
    }
    object->kind = 0;
    object->destroy(object);
}

cl_int rt_add_destructor(void *handle, enum rt_kind kind, struct rt_destructor destructor)
{
    if (!rt_is(handle, kind))
        return kind;
    if (!destructor.of_context && !destructor.of_memory)
        return CL_INVALID_VALUE;
    struct rt_destructor *added = malloc(sizeof *added);
    if (!added)
        return CL_OUT_OF_HOST_MEMORY;
    *added = destructor;
    struct rt_object *object = handle;
    while (!atomic_compare_exchange_weak(&object->destructors, &added->next, added))
        continue;
    return CL_SUCCESS;
}
