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
    dependencies: [test_support, opencl, threads, cc.find_library('m')],
    include_directories: public_include,
)
driver_env = {
    'OCL_ICD_VENDORS': driver_vendors,
    'XDG_CACHE_HOME': meson.current_build_dir() / 'cache',
}
driver_targets = [driver, compiler_module]

foreach name : ['programs']
    program = executable(name, name + '.c', dependencies: driver_rig)
    test('driver-' + name, program, suite: 'driver', env: driver_env, depends: driver_targets, timeout: 600)
endforeach
