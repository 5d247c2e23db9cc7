/* Queues and events: order, failure, callbacks, lifetimes and threads. */
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <time.h>

#include "opencl/rig.h"

static cl_event put(cl_command_queue queue, cl_mem buffer, cl_int value, cl_event after)
{
    cl_event *event = rig_event();
    ASSERT_CL(clEnqueueFillBuffer(queue, buffer, &value, sizeof value, 0, sizeof value,
                                  after ? 1 : 0, after ? &after : nullptr, event));
    return *event;
}

static cl_int get(cl_mem buffer)
{
    cl_int value;
    rig_read(buffer, &value, sizeof value);
    return value;
}

START_TEST(an_in_order_queue_keeps_its_order)
{
    cl_mem buffer = rig_buffer(4, nullptr);
    cl_event gate = rig_user_event();
    put(rig.queue, buffer, 1, gate);
    cl_event second = put(rig.queue, buffer, 2, nullptr);
    ck_assert_int_eq(rig_status(second), CL_SUBMITTED);
    ASSERT_CL(clSetUserEventStatus(gate, CL_COMPLETE));
    ck_assert_int_eq(clSetUserEventStatus(gate, CL_COMPLETE), CL_INVALID_OPERATION);
    ck_assert_int_eq(get(buffer), 2);
}
END_TEST

START_TEST(only_barriers_hold_up_an_out_of_order_queue)
{
    cl_command_queue queue = rig_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_mem buffer = rig_buffer(4, nullptr);
    cl_event gate = rig_user_event(), *marker = rig_event();
    put(queue, buffer, 1, gate);
    ASSERT_CL(clEnqueueMarkerWithWaitList(queue, 0, nullptr, marker));
    cl_event overtaker = put(queue, buffer, 2, nullptr);
    ASSERT_CL(clWaitForEvents(1, &overtaker));
    ck_assert_int_eq(get(buffer), 2);
    ck_assert_int_eq(rig_status(*marker), CL_SUBMITTED);

    ASSERT_CL(clEnqueueBarrierWithWaitList(queue, 0, nullptr, nullptr));
    ck_assert_int_eq(rig_status(put(queue, buffer, 3, nullptr)), CL_SUBMITTED);
    ASSERT_CL(clSetUserEventStatus(gate, CL_COMPLETE));
    ASSERT_CL(clFinish(queue));
    ck_assert_int_eq(rig_status(*marker), CL_COMPLETE);
    ck_assert_int_eq(get(buffer), 3);
}
END_TEST

static void CL_CALLBACK note_status(cl_event event, cl_int status, void *data)
{
    (void)event;
    *(atomic_int *)data = status;
}

static void await_change(atomic_int *value, int from)
{
    while (*value == from)
        sched_yield();
}

/* The worker is busy, dozing or asleep, by the pause before the command. */
START_TEST(commands_run_without_a_flush)
{
    const size_t size_B = 1 << 17; /* too much to run at once */
    cl_mem buffer = rig_buffer(size_B, nullptr);
    for (cl_int round = 0; round < 24; round++) {
        cl_event event;
        nanosleep(&(struct timespec){ .tv_nsec = round % 4 * 900000L }, nullptr);
        ASSERT_CL(clEnqueueFillBuffer(rig.queue, buffer, &round, sizeof round, 0, size_B, 0,
                                      nullptr, &event));
        while (rig_status(event) != CL_COMPLETE)
            sched_yield();
        ASSERT_CL(clReleaseEvent(event));
        ck_assert_int_eq(get(buffer), round);
    }
}
END_TEST

START_TEST(a_failure_fails_its_dependants_and_no_more)
{
    cl_command_queue other = rig_queue(0);
    cl_mem buffer = rig_buffer(4, &(cl_int){ 7 });
    cl_event gate = rig_user_event();
    cl_event chain[3] = { put(rig.queue, buffer, 1, gate), put(rig.queue, buffer, 2, nullptr) };
    chain[2] = put(other, buffer, 3, chain[1]);
    static atomic_int seen = CL_QUEUED;
    ASSERT_CL(clSetEventCallback(chain[2], CL_COMPLETE, note_status, &seen));
    ASSERT_CL(clSetUserEventStatus(gate, -1000));

    ck_assert_int_eq(clWaitForEvents(3, chain), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    for (size_t i = 0; i < COUNT(chain); i++)
        ck_assert_int_lt(rig_status(chain[i]), 0);
    await_change(&seen, CL_QUEUED);
    ck_assert_int_lt(seen, 0);
    cl_int error;
    ck_assert_ptr_null(clEnqueueMapBuffer(rig.queue, buffer, CL_TRUE, CL_MAP_WRITE, 0, 4, 1, &gate,
                                          nullptr, &error));
    ck_assert_int_eq(error, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    cl_uint maps;
    ASSERT_CL(clGetMemObjectInfo(buffer, CL_MEM_MAP_COUNT, sizeof maps, &maps, nullptr));
    ck_assert_uint_eq(maps, 0);
    ck_assert_int_eq(get(buffer), 7);
}
END_TEST

START_TEST(commands_run_and_call_back_with_nobody_waiting)
{
    cl_command_queue queue = rig_queue(CL_QUEUE_PROFILING_ENABLE);
    cl_event gate = rig_user_event(), event = put(queue, rig_buffer(4, nullptr), 1, gate);
    static atomic_int seen[] = { CL_QUEUED, CL_QUEUED, CL_QUEUED };
    for (cl_int status = CL_COMPLETE; status <= CL_SUBMITTED; status++)
        ASSERT_CL(clSetEventCallback(event, status, note_status, &seen[status]));
    ck_assert_int_eq(seen[CL_RUNNING], CL_QUEUED);
    cl_ulong before_ns = 0, time_ns;
    ck_assert_int_eq(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, 8, &time_ns, nullptr),
                     CL_PROFILING_INFO_NOT_AVAILABLE);

    ASSERT_CL(clSetUserEventStatus(gate, CL_COMPLETE));
    await_change(&seen[CL_COMPLETE], CL_QUEUED);
    for (cl_int status = CL_COMPLETE; status <= CL_SUBMITTED; status++)
        ck_assert_int_eq(seen[status], status);
    for (cl_uint name = CL_PROFILING_COMMAND_QUEUED; name <= CL_PROFILING_COMMAND_COMPLETE;
         name++) {
        ASSERT_CL(clGetEventProfilingInfo(event, name, sizeof time_ns, &time_ns, nullptr));
        ck_assert(time_ns && time_ns >= before_ns);
        before_ns = time_ns;
    }
}
END_TEST

static atomic_int links_left = 100000, chain_state;

static void CL_CALLBACK extend_chain(cl_event event, cl_int status, void *data)
{
    cl_event next;
    if (status || clReleaseEvent(event) || !--links_left ||
        clEnqueueMarkerWithWaitList(rig.queue, 0, nullptr, &next) ||
        clSetEventCallback(next, CL_COMPLETE, extend_chain, data))
        chain_state = 1;
}

START_TEST(a_chain_of_callbacks_does_not_grow_the_stack)
{
    extend_chain(clCreateUserEvent(rig.context, nullptr), CL_COMPLETE, nullptr);
    await_change(&chain_state, 0);
    ck_assert_int_eq(links_left, 0);
}
END_TEST

static void CL_CALLBACK note_end(cl_mem memory, void *data)
{
    (void)memory;
    *(atomic_int *)data = 1;
}

START_TEST(a_command_outlives_its_handles)
{
    cl_command_queue queue = clCreateCommandQueue(rig.context, rig.device, 0, nullptr);
    cl_mem buffer = clCreateBuffer(rig.context, CL_MEM_COPY_HOST_PTR, 4, &(cl_int){ 9 }, nullptr);
    atomic_int is_gone = 0;
    cl_int value = 0;
    cl_event gate = rig_user_event(), *read = rig_event();
    ASSERT_CL(clSetMemObjectDestructorCallback(buffer, note_end, &is_gone));
    ASSERT_CL(clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, 4, &value, 1, &gate, read));
    ASSERT_CL(clReleaseMemObject(buffer));
    ASSERT_CL(clReleaseCommandQueue(queue));
    ck_assert(!is_gone);
    ASSERT_CL(clSetUserEventStatus(gate, CL_COMPLETE));
    ASSERT_CL(clWaitForEvents(1, read));
    ck_assert(is_gone && value == 9);
}
END_TEST

START_TEST(an_abandoned_user_event_hangs_nothing)
{
    cl_event gate = clCreateUserEvent(rig.context, nullptr);
    cl_event dependant = put(rig.queue, rig_buffer(4, nullptr), 1, gate);
    ASSERT_CL(clReleaseEvent(gate));
    ASSERT_CL(clFinish(rig.queue));
    ck_assert_int_lt(rig_status(dependant), 0);
}
END_TEST

START_TEST(bad_wait_lists_are_refused)
{
    cl_context other = clCreateContext(nullptr, 1, &rig.device, nullptr, nullptr, nullptr);
    cl_event foreign = clCreateUserEvent(other, nullptr), none = nullptr;
    ck_assert_int_eq(clEnqueueMarkerWithWaitList(rig.queue, 1, &foreign, nullptr),
                     CL_INVALID_CONTEXT);
    ck_assert_int_eq(clEnqueueMarkerWithWaitList(rig.queue, 1, &none, nullptr),
                     CL_INVALID_EVENT_WAIT_LIST);
    ck_assert_int_eq(clEnqueueMarkerWithWaitList(rig.queue, 1, nullptr, nullptr),
                     CL_INVALID_EVENT_WAIT_LIST);
    ck_assert_int_eq(clEnqueueMarkerWithWaitList(rig.queue, 0, &foreign, nullptr),
                     CL_INVALID_EVENT_WAIT_LIST);
    ASSERT_CL(clReleaseEvent(foreign));
    ASSERT_CL(clReleaseContext(other));
}
END_TEST

struct relay {
    pthread_t thread;
    cl_command_queue queues[2];
    cl_mem buffers[2];
    cl_int faults;
};

/* Check's assertions are not for other threads, so this counts what goes wrong. */
static void *relay_values(void *data)
{
    struct relay *relay = data;
    for (cl_int sent = 0; sent < 2000; sent++) {
        cl_command_queue a = relay->queues[sent % 2], b = relay->queues[!(sent % 2)];
        cl_event events[3] = { clCreateUserEvent(rig.context, nullptr) };
        cl_int got = -1, error = 0;
        error |= clEnqueueWriteBuffer(a, relay->buffers[0], CL_FALSE, 0, 4, &sent, 1, &events[0],
                                      &events[1]);
        error |= clEnqueueCopyBuffer(b, relay->buffers[0], relay->buffers[1], 0, 0, 4, 1,
                                     &events[1], &events[2]);
        error |= clSetUserEventStatus(events[0], CL_COMPLETE);
        error |= sent % 3 ? 0 : clFinish(b);
        error |=
            clEnqueueReadBuffer(a, relay->buffers[1], CL_TRUE, 0, 4, &got, 1, &events[2], nullptr);
        for (size_t i = 0; i < COUNT(events); i++)
            error |= clReleaseEvent(events[i]);
        relay->faults += error || got != sent;
    }
    return nullptr;
}

START_TEST(threads_share_queues)
{
    cl_command_queue unordered = rig_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    struct relay relays[4];
    for (size_t i = 0; i < COUNT(relays); i++) {
        relays[i] = (struct relay){ .queues = { rig.queue, unordered },
                                    .buffers = { rig_buffer(4, nullptr), rig_buffer(4, nullptr) } };
        ck_assert_int_eq(pthread_create(&relays[i].thread, nullptr, relay_values, &relays[i]), 0);
    }
    for (size_t i = 0; i < COUNT(relays); i++) {
        pthread_join(relays[i].thread, nullptr);
        ck_assert_int_eq(relays[i].faults, 0);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("driver events");
    TCase *tcase = rig_case(suite, "events");
    tcase_add_test(tcase, an_in_order_queue_keeps_its_order);
    tcase_add_test(tcase, only_barriers_hold_up_an_out_of_order_queue);
    tcase_add_test(tcase, commands_run_without_a_flush);
    tcase_add_test(tcase, a_failure_fails_its_dependants_and_no_more);
    tcase_add_test(tcase, commands_run_and_call_back_with_nobody_waiting);
    tcase_add_test(tcase, a_chain_of_callbacks_does_not_grow_the_stack);
    tcase_add_test(tcase, a_command_outlives_its_handles);
    tcase_add_test(tcase, an_abandoned_user_event_hangs_nothing);
    tcase_add_test(tcase, bad_wait_lists_are_refused);
    tcase_add_test(tcase, threads_share_queues);
    return suite;
}
