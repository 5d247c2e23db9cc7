private_include = include_directories('.', '../common')
core_sources = files('status.c')
core_objects = []
core_headers = [
    'api.h', 'dmabuf.h', 'drm.h', 'engine.h', 'fence.h', 'format.h', 'frame.h', 'image.h', 'job.h',
    'kernel.h', 'state.h', 'status.h', 'surface.h', 'tegula.h', 'tiling.h', 'transfer.h',
]

subdir('tiling')
subdir('surface')
subdir('blit')

libtegula = library(
    'tegula', core_sources,
    objects: core_objects,
    # gcc clears a struct with rep stos, which alone takes longer than a small transfer should.
    c_args: cc.get_supported_arguments('-mmemset-strategy=libcall:-1:noalign'),
    include_directories: [public_include, private_include],
    dependencies: threads,
    gnu_symbol_visibility: 'hidden',
    version: meson.project_version(),
    soversion: soversion,
    install: true,
)
tegula = declare_dependency(link_with: libtegula, include_directories: public_include)
meson.override_dependency('tegula', tegula)
pkgconfig.generate(libtegula, description: 'Intel GPU image surfaces: layout, tiling and transfers')
foreach header : core_headers
    install_headers('../include/tegula' / header, subdir: 'tegula')
endforeach

# For suites that reach hidden symbols.
tegula_internal = declare_dependency(
    link_with: static_library('tegula-internal', objects: libtegula.extract_all_objects(recursive: true)),
    include_directories: [public_include, private_include],
    dependencies: threads,
)

subdir('blit/opencl')
subdir('blit/i915')
