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
}
driver_targets = [driver, compiler_module]

driver_suites = {
    'queries': executable(
        'queries', 'queries.c',
        c_args: '-DDRIVER="@0@"'.format(driver.full_path()),
        dependencies: [driver_rig, dependency('dl')],
    ),
}
foreach name : ['buffers', 'events', 'images', 'large', 'programs', 'sampling', 'soak', 'texels']
    driver_suites += {name: executable(name, name + '.c', dependencies: driver_rig)}
endforeach
driver_suites += {
    'sharing': executable('sharing', 'sharing.c', dependencies: [driver_rig, egl, dependency('gl')]),
}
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

test(
    'driver-process', executable('process', 'process.c', dependencies: driver_rig),
    suite: ['driver', 'serial'], env: driver_env, depends: driver_targets, timeout: 600,
)

failing_module = shared_module(
    'failing-llvm',
    objects: compiler_module.extract_all_objects(recursive: false),
    dependencies: [llvm, threads],
    link_args: [failing_args, '-Wl,--build-id'],
)
driver_allocation = executable(
    'allocation', 'allocation.c', 'rig.c',
    objects: driver.extract_all_objects(recursive: false),
    c_args: opencl_version_args,
    dependencies: [failing, tegula_internal, driver_dependencies, test_support],
    export_dynamic: true,
)
test(
    'driver-allocation', driver_allocation,
    suite: ['driver', 'serial'],
    env: driver_env + {'TEGULA_LLVM_MODULE': failing_module.full_path()},
    depends: failing_module,
    timeout: 600,
)

if has_gen
    subdir('gen')
endif

# These programs have no sanitizer's runtime, and so cannot load a driver that needs one.
if png.found() and get_option('b_sanitize') == 'none'
    # The system's Python is the one that has the system's packages.
    python = find_program('/usr/bin/python3', 'python3', required: false)
    if python.found() and run_command(python, '-c', 'import pyopencl', check: false).returncode() != 0
        python = disabler()
    endif
    client_paths = {
        'POCL': '/etc/OpenCL/vendors/pocl.icd',
        'PROGRAMS': meson.current_source_dir() / '../data/ffmpeg-filters.cl',
        'SCRIPT': meson.current_source_dir() / 'clients.py',
    }
    clinfo = find_program('clinfo', required: false)
    client_paths += {'CLINFO': clinfo.found() ? clinfo.full_path() : ''}
    client_paths += {'FFMPEG': ffmpeg.found() ? ffmpeg.full_path() : ''}
    client_paths += {'PYTHON': python.found() ? python.full_path() : ''}
    defines = []
    foreach name, path : client_paths
        defines += '-D@0@="@1@"'.format(name, path)
    endforeach
    program = executable(
        'clients', 'clients.c', c_args: defines, link_with: command, dependencies: test_support,
    )
    test(
        'driver-clients', program,
        suite: 'clients', env: driver_env, depends: driver_targets, timeout: 900,
    )
    if has_gen
        test('gen-clients', sim_audit, args: ['clients', program], env: gen_env, kwargs: gen_test)
    endif
endif
