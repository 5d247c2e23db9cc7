sim_math = cc.find_library('m')
sim_rig = declare_dependency(
    link_with: static_library(
        'sim-rig', 'launch.c', 'rig.c', '../eu/compact.c',
        include_directories: '..',
        dependencies: [test_support, sim_libdrm],
    ),
    include_directories: '..',
    dependencies: [test_support, sim_libdrm, sim_math, threads, dependency('zlib')],
)
sim_suites = {}
foreach name : ['node', 'blitter', 'rules', 'instructions', 'kernel-rules', 'surfaces']
    sim_suites += {name: sim_rig}
endforeach

sim_opencl = dependency('OpenCL', required: false)
if not sim_opencl.found()
    test('sim-intel', sim_absent, env: {'WHY': 'the OpenCL loader is not installed'}, suite: 'sim')
elif get_option('b_sanitize').contains('thread')
    test('sim-intel', sim_absent, env: {'WHY': 'TSan cannot see Intel\'s driver wait'}, suite: 'sim')
else
    sim_intel = declare_dependency(
        link_with: static_library(
            'sim-intel', 'intel.c',
            c_args: '-DSUITES_DIRECTORY="@0@"'.format(meson.current_source_dir()),
            dependencies: [test_support, sim_opencl],
        ),
        dependencies: [test_support, sim_opencl, sim_math],
    )
    sim_suites += {'intel-kernels': sim_intel, 'intel-images': sim_intel}
endif

foreach name, dependency : sim_suites
    program = executable(name, name + '.c', dependencies: dependency)
    is_audited = name.startswith('intel-')
    test(
        'sim-' + name, is_audited ? sim_audit : program,
        args: is_audited ? [name, program] : [],
        env: {
            (is_audited ? 'SIMULATOR' : 'LD_PRELOAD'): sim_checked.full_path(),
            'ASAN_OPTIONS': 'new_delete_type_mismatch=0', # Intel's compiler has one
        },
        depends: sim_checked,
        suite: 'sim',
        timeout: 900,
    )
endforeach
