subdir('compiler')
driver = disabler()
tegula_cc = disabler()
# Only the headers: EGL is loaded by the first context that shares with it.
egl = dependency('egl', required: get_option('driver'))
if not tegula_compiler.found() or not egl.found()
    subdir_done()
endif

driver_sources = files(
    'api/absent.c', 'api/api.c', 'api/buffer_commands.c', 'api/build.c', 'api/context.c',
    'api/device.c', 'api/dispatch.c', 'api/event.c', 'api/image.c', 'api/image_commands.c',
    'api/image_formats.c', 'api/image_plan.c', 'api/image_requirements.c', 'api/kernel.c',
    'api/launch.c', 'api/map.c', 'api/memory.c', 'api/platform.c', 'api/program.c', 'api/queue.c',
    'api/sampler.c', 'api/sharing.c',
    'gl/context.c', 'gl/copy.c', 'gl/inspect.c',
    'runtime/device.c', 'runtime/event.c', 'runtime/launch.c', 'runtime/mapping.c',
    'runtime/memory.c', 'runtime/object.c', 'runtime/program.c', 'runtime/scheduler.c',
    'cpu/device.c', 'cpu/device_info.c',
)
driver_dependencies = [tegula, tegula_compiler, threads, egl.partial_dependency(compile_args: true)]

opencl_version_args = ['-DCL_TARGET_OPENCL_VERSION=300']
foreach version : ['1_0', '1_1', '1_2', '2_0', '2_1', '2_2']
    opencl_version_args += '-DCL_USE_DEPRECATED_OPENCL_@0@_APIS'.format(version)
endforeach

has_gen = libdrm_intel.found()
if has_gen
    # The part that needs no runtime.
    gen_calls = declare_dependency(
        link_with: static_library(
            'tegula-gen', 'gen/call.c', 'gen/copier.c', 'gen/memory.c', 'gen/program.c',
            dependencies: [tegula_i915, tegula_compiler],
            gnu_symbol_visibility: 'hidden',
        ),
        include_directories: '.',
        dependencies: [tegula_i915, tegula_compiler],
    )
    driver_dependencies += gen_calls
    driver_sources += files(
        'gen/device.c', 'gen/device_info.c', 'gen/launch.c', 'gen/printf.c', 'gen/self_test.c',
        'gen/stand_in.c',
    )
endif

# The loader exports the same names, so the driver's calls must bind to itself. Its threads
# outlive a dlclose.
driver_directory = get_option('prefix') / get_option('libdir') / 'tegula'
driver = shared_library(
    'tegula-driver', driver_sources,
    c_args: opencl_version_args + [
        '-DTG_VERSION="@0@"'.format(meson.project_version()),
        '-DTG_HAS_GEN=@0@'.format(has_gen.to_int()),
    ],
    dependencies: driver_dependencies,
    link_args: ['-Wl,-Bsymbolic', '-Wl,-z,nodelete'],
    gnu_symbol_visibility: 'hidden',
    install: true,
    install_dir: driver_directory,
    install_rpath: '$ORIGIN/..',
)
install_data('../NOTICE', install_dir: doc_directory, install_tag: 'runtime')
install_headers('../include/tegula/cl_drm_modifier.h', subdir: 'tegula')

# This directory's tegula.icd names the driver in the build tree, for OCL_ICD_VENDORS.
configure_file(
    input: 'tegula.icd.in',
    output: 'tegula.icd',
    configuration: {'DIRECTORY': meson.current_build_dir()},
)
driver_vendors = meson.current_build_dir()
install_data(
    configure_file(
        input: 'tegula.icd.in',
        output: 'tegula.icd.installed',
        configuration: {'DIRECTORY': driver_directory},
    ),
    rename: 'tegula.icd',
    install_tag: 'runtime',
    install_dir: get_option('sysconfdir') / 'OpenCL' / 'vendors',
)

# Beside the driver, where it finds the half of the compiler that has LLVM.
tegula_cc = executable(
    'tegula-cc', '../tools/cc.c', '../tools/output.c', '../tools/report.c',
    c_args: '-DVERSION="@0@"'.format(meson.project_version()),
    dependencies: tegula_compiler,
    install: true,
    install_dir: driver_directory,
    install_rpath: '$ORIGIN/..',
)
install_man('../tools/tegula-cc.1')
install_symlink(
    'tegula-cc',
    install_dir: get_option('bindir'),
    pointing_to: driver_directory / 'tegula-cc',
)
