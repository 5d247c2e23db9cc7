readme = meson.project_source_root() / 'README.md'
readme_program = executable(
    'readme',
    custom_target(
        input: readme,
        output: 'readme.c',
        command: ['sed', '-n', '/^```c$/,/^```$/{/^```/!p;}', '@INPUT@'],
        capture: true,
    ),
    dependencies: tegula,
)

paths = []
foreach name, path : {
    'TEGULA': tool.full_path(),
    'DEMO': demo.full_path(),
    'MAN_PAGE': meson.project_source_root() / 'tools' / 'tegula.1',
    'MIPMAPS': mipmaps.full_path(),
    'README': readme,
    'README_PROGRAM': readme_program.full_path(),
    'SCRATCH': meson.current_build_dir(),
}
    paths += '-D@0@="@1@"'.format(name, path)
endforeach

screenshot = []
if libdrm.found()
    screenshot = executable(
        'screenshot', screenshot_source, 'fake_kms.c',
        dependencies: [tegula, libdrm.partial_dependency(compile_args: true, includes: true)],
    )
    paths += '-DSCREENSHOT="@0@"'.format(screenshot.full_path())
endif
ffmpeg = find_program('ffmpeg', required: false)
if ffmpeg.found()
    paths += '-DFFMPEG="@0@"'.format(ffmpeg.full_path())
endif
programs = [tool, demo, mipmaps, readme_program, screenshot]

command = static_library('command', 'command.c', c_args: paths, dependencies: test_support)
foreach name : ['examples', 'ffmpeg', 'files', 'guess', 'options', 'pictures', 'planes', 'raw', 'streams', 'svg']
    program = executable(
        name, name + '.c',
        c_args: paths,
        link_with: command,
        dependencies: [tegula, test_support, png, libm, dependency('zlib')],
    )
    suites = ['tools', name in ['guess', 'pictures', 'svg'] ? 'serial' : []]
    test(name, program, suite: suites, depends: programs, timeout: 600)
endforeach

sources = files('engines.c')
dependencies = [test_support]
if tegula_opencl.found()
    paths += '-DOPENCL_EXAMPLE="@0@"'.format(opencl_example.full_path())
    programs += opencl_example
    sources += opencl_test_queue
    dependencies += tegula_opencl
endif
program = executable('engines', sources, c_args: paths, link_with: command, dependencies: dependencies)
test('engines', program, suite: 'tools', depends: programs, env: opencl_env, timeout: 600)
