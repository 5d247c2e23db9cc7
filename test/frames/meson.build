# The headers of the libraries whose descriptors are imported. Nothing links against them.
producers = []
foreach name : ['libdrm', 'libva', 'libavutil']
    found = dependency(name, required: false)
    if found.found()
        producers += declare_dependency(
            compile_args: '-DHAVE_' + name.to_upper(),
            dependencies: found.partial_dependency(compile_args: true, includes: true),
        )
    endif
endforeach

foreach name : ['descriptors', 'layout', 'names', 'transfer']
    program = executable(name, name + '.c', dependencies: [tegula, test_support, producers])
    test('frame-' + name, program, suite: 'core', timeout: 600)
endforeach

program = executable(
    'dmabuf', 'dmabuf.c',
    dependencies: [tegula_internal, test_support],
    link_args: '-Wl,--wrap=ioctl,--wrap=tg_frame_read,--wrap=tg_frame_write',
)
test('dmabuf', program, suite: 'core', timeout: 600)
