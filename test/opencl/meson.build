if is_disabler(driver) or not opencl.found()
    subdir_done()
endif

driver_rig = declare_dependency(
    link_with: static_library(
        'driver-rig', 'rig.c',
        c_args: opencl_version_args,
        dependencies: [test_support, opencl],
    ),
    compile_args: opencl_version_args,
    dependencies: [tegula, test_support, opencl, threads, cc.find_library('m')],
    include_directories: public_include,
)
driver_env = {
    # The leak checker misjudges the thread-local storage of an LLVM that was loaded late.
    'ASAN_OPTIONS': 'intercept_tls_get_addr=0',
    'OCL_ICD_VENDORS': driver_vendors,
    'XDG_CACHE_HOME': meson.current_build_dir() / 'cache',
}
driver_targets = [driver, compiler_module]

driver_suites = {
    'queries': executable(
        'queries', 'queries.c',
        c_args: '-DDRIVER="@0@"'.format(driver.full_path()),
        dependencies: [driver_rig, dependency('dl')],
    ),
}
foreach name : ['buffers', 'events', 'images', 'large', 'programs', 'sampling', 'texels']
    driver_suites += {name: executable(name, name + '.c', dependencies: driver_rig)}
endforeach
if png.found()
    driver_suites += {
        'frames': executable('frames', 'frames.c', link_with: command, dependencies: driver_rig),
    }
    driver_targets += tool
endif
foreach name, program : driver_suites
    test(
        'driver-' + name, program,
        suite: 'driver', env: driver_env, depends: driver_targets, timeout: 600,
    )
endforeach

program = executable(
    'allocation', 'allocation.c', 'rig.c',
    objects: driver.extract_all_objects(recursive: false),
    c_args: opencl_version_args,
    dependencies: [driver_dependencies, test_support],
    link_args: '-Wl,--wrap=malloc,--wrap=calloc,--wrap=posix_memalign',
)
test(
    'driver-allocation', program,
    suite: 'driver',
    env: driver_env + {'TEGULA_LLVM_MODULE': compiler_module.full_path()},
    depends: compiler_module,
    timeout: 600,
)
