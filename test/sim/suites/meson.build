sim_rig = declare_dependency(
    link_with: static_library('sim-rig', 'rig.c', dependencies: [test_support, sim_libdrm]),
    dependencies: [test_support, sim_libdrm, threads, dependency('zlib')],
)

foreach name : ['node', 'blitter', 'rules']
    test(
        'sim-' + name, executable(name, name + '.c', dependencies: sim_rig),
        env: {'LD_PRELOAD': sim_checked.full_path()},
        depends: sim_checked,
        suite: 'sim',
        timeout: 600,
    )
endforeach
