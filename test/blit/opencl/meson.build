opencl_env = {
    'LSAN_OPTIONS': 'print_suppressions=0:suppressions=' + meson.current_source_dir() / 'drivers.lsan',
    'TSAN_OPTIONS': 'ignore_noninstrumented_modules=1 atexit_sleep_ms=0',
}
if get_option('b_sanitize') != 'none'
    # Intel's driver loads a library in a way that the sanitizers exit on.
    opencl_env += {'OCL_ICD_VENDORS': 'pocl.icd'}
endif
opencl_test_queue = files('queue.c')
if not tegula_opencl.found()
    subdir_done()
endif

foreach name : ['engine', 'oclgrind']
    program = executable(name, name + '.c', 'queue.c', dependencies: [engine_suite, tegula_opencl])
    test('opencl-' + name, program, suite: 'opencl', env: opencl_env, timeout: 900)
endforeach

# Every OpenCL function that the engine calls.
wrapped = '''
    BuildProgram CreateBuffer CreateCommandQueue CreateKernel CreateProgramWithSource CreateUserEvent
    EnqueueBarrierWithWaitList EnqueueMapBuffer EnqueueMarkerWithWaitList EnqueueNDRangeKernel
    EnqueueReadBuffer EnqueueReadBufferRect EnqueueUnmapMemObject EnqueueWriteBuffer
    EnqueueWriteBufferRect Flush GetCommandQueueInfo GetDeviceInfo GetEventInfo GetKernelWorkGroupInfo
    GetMemObjectInfo ReleaseCommandQueue ReleaseEvent ReleaseKernel ReleaseMemObject ReleaseProgram
    RetainCommandQueue RetainEvent SetEventCallback SetKernelArg SetUserEventStatus WaitForEvents
'''.split()
program = executable(
    'failures', 'failures.c', 'queue.c',
    objects: libtegula_opencl.extract_all_objects(recursive: false),
    dependencies: [engine_suite, tegula, opencl],
    link_args: '-Wl,--wrap=cl' + ',--wrap=cl'.join(wrapped),
)
test('opencl-failures', program, suite: 'opencl', env: opencl_env, timeout: 900)

program = executable(
    'allocation', 'allocation.c', 'queue.c',
    objects: libtegula_opencl.extract_all_objects(recursive: false),
    dependencies: [scarcity, opencl],
)
test('opencl-allocation', program, suite: 'opencl', env: opencl_env, timeout: 900)
