libdrm_intel = dependency('libdrm_intel', required: get_option('i915'))
if not libdrm_intel.found()
    subdir_done()
endif

i915_sources = files(
    'address.c', 'batch.c', 'blitter.c', 'check.c', 'chips.c', 'context.c', 'device.c', 'engine.c',
    'gem.c', 'gpgpu.c', 'heap.c', 'launch.c', 'mapping.c', 'route.c',
)
libtegula_i915 = library(
    'tegula-i915', i915_sources,
    include_directories: private_include,
    dependencies: [tegula, libdrm_intel, threads],
    gnu_symbol_visibility: 'hidden',
    version: meson.project_version(),
    soversion: soversion,
    install: true,
)
tegula_i915 = declare_dependency(link_with: libtegula_i915, dependencies: [tegula, libdrm_intel])
meson.override_dependency('tegula-i915', tegula_i915)
pkgconfig.generate(
    libtegula_i915,
    description: 'Tegula on Intel GPUs under the i915 driver',
    requires: [libtegula, libdrm_intel],
)
foreach header : ['i915.h', 'i915_launch.h']
    install_headers('../../../include/tegula' / header, subdir: 'tegula')
endforeach
