engine_suite = declare_dependency(
    link_with: static_library(
        'engine-suite', 'model.c', 'suite.c',
        include_directories: public_include,
        dependencies: test_support.partial_dependency(includes: true, compile_args: true),
    ),
    dependencies: [test_support, threads],
)

libm = cc.find_library('m')
foreach name : ['convert', 'host', 'refusals', 'sides', 'vectors']
    program = executable(name, name + '.c', dependencies: [engine_suite, tegula, libm])
    test(name, program, suite: 'core', timeout: 900)
endforeach

program = executable(
    'allocation', 'allocation.c',
    dependencies: [test_support, tegula_internal],
    link_args: '-Wl,--wrap=malloc,--wrap=calloc,--wrap=aligned_alloc,--wrap=pthread_create',
)
test('allocation', program, suite: 'core', timeout: 600)

subdir('opencl')
