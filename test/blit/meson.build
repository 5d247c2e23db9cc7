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

scarcity = declare_dependency(
    sources: files('scarcity.c'),
    dependencies: [failing, tegula_internal, test_support],
)
program = executable('allocation', 'allocation.c', dependencies: scarcity)
test('allocation', program, suite: 'core', timeout: 600)

subdir('opencl')
