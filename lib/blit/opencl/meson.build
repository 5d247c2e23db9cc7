opencl = dependency('OpenCL', required: get_option('opencl'))
tegula_opencl = dependency('', required: false)
if not opencl.found() or not cc.has_header('CL/cl.h', dependencies: opencl, required: get_option('opencl'))
    subdir_done()
endif

opencl_sources = files(
    'bus.c', 'cpu.c', 'engine.c', 'events.c', 'launch.c', 'schedule.c', 'watch.c',
)
libtegula_opencl = library(
    'tegula-opencl', opencl_sources,
    include_directories: private_include,
    dependencies: [tegula, opencl, threads],
    gnu_symbol_visibility: 'hidden',
    version: meson.project_version(),
    soversion: soversion,
    install: true,
)
tegula_opencl = declare_dependency(link_with: libtegula_opencl, dependencies: [tegula, opencl])
meson.override_dependency('tegula-opencl', tegula_opencl)
pkgconfig.generate(
    libtegula_opencl,
    description: 'Tegula\'s engine for images in OpenCL buffers',
    requires: [libtegula, opencl],
)
install_headers('../../../include/tegula/opencl.h', subdir: 'tegula')
