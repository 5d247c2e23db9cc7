# gmmlib ships its CPU copy as a source file among its headers, for each user to compile.
gmmlib = dependency('igdgmm', required: get_option('bench'))
libyuv = cc.find_library('yuv', has_headers: 'libyuv.h', required: get_option('bench'))
if not gmmlib.found() or not libyuv.found()
    subdir_done()
endif
gmmlib_dir = gmmlib.get_variable('includedir') / 'GmmLib/Utility/CpuSwizzleBlt'

bench_support = declare_dependency(
    link_with: static_library(
        'bench-support', 'options.c', 'peers.c', 'race.c', 'scene.c',
        c_args: ['-idirafter', gmmlib_dir],
        include_directories: public_include,
        link_with: static_library(
            'gmmlib-copy', gmmlib_dir / 'CpuSwizzleBlt.c',
            c_args: ['-w', '-DNDEBUG', '-msse4.1', '-include', 'limits.h'],
            override_options: ['werror=false'],
        ),
    ),
    dependencies: [tegula, libyuv, dependency('dl'), cc.find_library('m')],
)

foreach name : ['frames', 'host']
    executable(name, name + '.c', dependencies: bench_support)
endforeach
if tegula_opencl.found()
    executable('gpu', 'gpu.c', dependencies: [bench_support, tegula_opencl])
endif
if opencl.found() and not is_disabler(driver)
    kernel_directory = '-DKERNEL_DIRECTORY="@0@"'.format(meson.current_source_dir() / 'cl')
    trial_args = [
        '-DCL_TARGET_OPENCL_VERSION=120', '-DDRIVER_ICD="@0@"'.format(driver_vendors / 'tegula.icd'),
    ]
    bench_cases = declare_dependency(
        link_with: static_library(
            'bench-cases', 'driver/cases.c',
            c_args: kernel_directory,
            dependencies: bench_support,
        ),
        dependencies: bench_support,
    )
    executable(
        'kernels', 'driver/contestant.c', 'driver/ffmpeg.c', 'driver/kernels.c', 'driver/table.c',
        'driver/trial.c',
        c_args: trial_args + '-DTRIAL_DEVICE_TYPE=CL_DEVICE_TYPE_CPU',
        dependencies: [bench_cases, opencl],
    )
    executable(
        'gen', 'driver/contestant.c', 'driver/gen.c', 'driver/trial.c',
        c_args: trial_args + [
            '-DTRIAL_DEVICE_TYPE=CL_DEVICE_TYPE_GPU', kernel_directory,
            '-DTEGULA_CC="@0@"'.format(tegula_cc.full_path()),
            '-DOUTPUT_DIRECTORY="@0@"'.format(meson.current_build_dir()),
        ],
        dependencies: [bench_cases, opencl],
    )
    if png.found()
        executable(
            'breadth', 'breadth/api.c', 'breadth/cell.c', 'breadth/command.c', 'breadth/main.c',
            'breadth/opencl.c', 'breadth/shapes.c',
            c_args: trial_args + '-DTEGULA="@0@"'.format(tool.full_path()),
            dependencies: [bench_support, opencl],
        )
    endif
endif
if png.found()
    executable(
        'guess', 'guess.c',
        c_args: '-DTEGULA="@0@"'.format(tool.full_path()),
        include_directories: '../tools',
        link_with: tool_files,
        dependencies: bench_support,
    )
endif
