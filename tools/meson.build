png = dependency('libpng', version: '>= 1.6', required: wanted['tool'])
yuv = cc.find_library('yuv', has_headers: 'libyuv.h', required: wanted['tool'])
if not png.found() or not yuv.found()
    png = dependency('', required: false) # which stands for the command elsewhere
    subdir_done()
endif
libm = cc.find_library('m', required: false)

# Linked in, so that an installed command runs from any prefix.
linked_tegula = tegula
if get_option('default_library') == 'both'
    linked_tegula = declare_dependency(
        link_with: libtegula.get_static_lib(),
        include_directories: public_include,
    )
endif

device = declare_dependency(sources: 'device_none.c')
device_objects = []
if tegula_opencl.found()
    device = declare_dependency(sources: 'device_opencl.c', dependencies: opencl)
    device_objects = libtegula_opencl.extract_all_objects(recursive: false)
endif

tool_files = static_library(
    'tool-files',
    'buffer.c', 'input.c', 'output.c', 'picture.c', 'picture_read.c', 'picture_write.c',
    'report.c', 'samples.c', 'sink.c', 'yuv.c', 'yuv_matrix.c',
    dependencies: [linked_tegula, png, yuv, libm],
)
tool_commands = declare_dependency(
    link_with: static_library(
        'tool-commands',
        'convert.c', 'dump.c', 'engine.c', 'formats.c', 'layout.c', 'names.c', 'options.c',
        'guess.c', 'guess_band.c', 'guess_pitch.c', 'guess_rank.c', 'guess_shades.c',
        'guess_size.c', 'stream.c', 'svg.c', 'svg_plan.c', 'values.c',
        objects: device_objects,
        link_with: tool_files,
        dependencies: [device, linked_tegula, threads, png, yuv, libm],
    ),
    dependencies: linked_tegula,
)
tool = executable(
    'tegula', 'main.c',
    c_args: '-DVERSION="@0@"'.format(meson.project_version()),
    dependencies: tool_commands,
    install: true,
)
install_man('tegula.1')
install_subdir('../docs', install_dir: doc_directory, strip_directory: true, install_tag: 'doc')
demo = executable(
    'tegula-demo', 'demo.c', 'scene.c',
    link_with: tool_files,
    dependencies: [linked_tegula, png, libm],
)
